import type { Expression } from "../../../base/expression.js";
import type { Net } from "../../nets/net.js";

/** What traces are aligned with. It is plain data, so it can travel in a job. */
export interface AlignmentModel {
  /** Its OR-joins have their guards. */
  net: Net;
  /** When a run of the net has ended. */
  complete: Expression;
}

/**
 * - `log`: an event that the model does not follow.
 * - `model`: a firing without an event. It is free if the transition is silent.
 * - `matched`: an event and a firing with its label.
 * - `replaced`: an event and a firing that it may stand for.
 * - `swapped`, and later `restored`: two neighbouring events, each with the other's firing. The pair costs one move.
 */
const MOVE_KINDS = ["log", "model", "matched", "replaced", "swapped", "restored"] as const;
export type MoveKind = (typeof MOVE_KINDS)[number];

/** A move is packed as its transition shifted by this many bits, plus the number of its kind. */
export const KIND_BITS = 3;
export const LOG_MOVE = MOVE_KINDS.indexOf("log");
export const MODEL_MOVE = MOVE_KINDS.indexOf("model");

export const kindOf = (move: number): number => move & (2 ** KIND_BITS - 1);

export interface Alignment {
  cost: number;
  moves: Int32Array;
  /** On request: before each visible firing, the labels that the model would have allowed. */
  allowed?: number[][];
}

/** A trace for which no alignment was found. */
export interface Undecided {
  reason: string;
  /** A larger allowance might find one, unless the limit is "none": then there is proved to be none. */
  limit: "states" | "resources" | "none";
  /** No alignment costs less. */
  leastCost: number;
}

export type Replay = (Alignment | Undecided) & { states: number };

export function isAligned<Value extends Alignment | Undecided>(replay: Value): replay is Value & Alignment {
  return "moves" in replay;
}

/** Calls `visit` for each move, with the position of its event and its transition, or -1 where it has none. */
export function forEachMove(
  { moves }: Alignment,
  visit: (kind: MoveKind, position: number, transition: number) => void,
): void {
  for (let index = 0, position = 0; index < moves.length; index++) {
    const kind = kindOf(moves[index]);
    visit(MOVE_KINDS[kind], kind === MODEL_MOVE ? -1 : position++, kind === LOG_MOVE ? -1 : moves[index] >> KIND_BITS);
  }
}
