// A transition is put together from parts: how a token arrives, what occurs, what is sent, where tokens go.
import type { Expression } from "../../../base/expression.js";
import type { FlowNode, MessageFlow, Trigger } from "../diagram.js";

/** Part of a transition. Every field is a list, so that parts join by concatenation. Numbers are places. */
export interface Move {
  take?: number[];
  give?: number[];
  /** Places that must be empty. */
  inhibit?: number[];
  reset?: number[];
  transfer?: { from: number; to: number }[];
  guards?: Expression[];
  orJoin?: number[];
  orSplit?: number[];
  /** Parts that can be worked out only once all places exist. */
  late?: (() => Move)[];
  sends?: MessageFlow[];
  receives?: MessageFlow[];
  /** Set if the environment decides when it happens. */
  external?: External[];
  /** The nodes that the token passes in another node's step: an event-based gateway, a catcher, the end of a link. */
  passes?: FlowNode[];
}

export interface External {
  /** Absent for an event without a definition. */
  trigger?: Trigger;
  /** The place whose token waits for it. */
  armedBy?: number;
}

/** The ways in which something can happen. None means that it cannot. */
export type Ways = Move[];

export const FREELY: Ways = [{}];

export function joined(moves: Move[]): Move {
  const whole: Record<string, unknown[]> = {};
  for (const move of moves as Record<string, unknown[]>[]) {
    for (const field in move) whole[field] = field in whole ? whole[field].concat(move[field]) : move[field];
  }
  return whole;
}

/** Every way to do all the parts in one step. */
export function together(...parts: (Ways | Move)[]): Ways {
  let combinations: Move[][] = [[]];
  for (const part of parts) {
    if (Array.isArray(part)) combinations = combinations.flatMap((moves) => part.map((move) => [...moves, move]));
    else for (const moves of combinations) moves.push(part);
  }
  return combinations.map(joined);
}

/** Needs a token on the place, and leaves it there. */
export const reading = (place: number): Move => ({ take: [place], give: [place] });

/** Leaves exactly one token on each place. */
export const raising = (places: number[]): Move => ({ reset: places, give: places });
