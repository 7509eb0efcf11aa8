// What the aligner needs to know about a net, apart from any trace.
import { InputError } from "../../../base/errors.js";
import { allOf, type Expression, flatten, variablesOf } from "../../../base/expression.js";
import { grouped, quoted } from "../../../base/wording.js";
import { effectOf, type Net, outputsOf, type Transition } from "../../nets/net.js";
import type { AlignmentModel } from "./alignment.js";

export const MOST_TOKENS = 0xffff;
const WIDEST_OR_SPLIT = 16;

export const ANY_COUNT = -1;

/** What the marking equation tells of a place's count. */
export const BALANCE = { unknown: 0, atMost: 1, exact: 2 };

export interface Structure {
  /** By place: its count on completion, or ANY_COUNT. */
  final: number[];
  /** What completion needs beyond those counts. */
  condition?: Expression;
  balance: number[];
  footprints: Footprint[];
  /** The transitions that need a place which no run can mark. */
  dead: Set<number>;
}

/** The places that a transition touches. */
export interface Footprint {
  /** The most that a firing adds to each place. */
  effect: Map<number, number>;
  raised: number[];
  lowered: number[];
  /** More tokens on one of these can disable it, or change what it does. */
  watched: number[];
}

export function structureOf({ net, complete }: AlignmentModel): Structure {
  checkSize(net);
  const balance = net.places.map(() => BALANCE.exact);
  for (const { reset = [], orJoin = [], orSplit = [] } of net.transitions) {
    for (const place of [...reset, ...orJoin, ...orSplit]) balance[place] = BALANCE.atMost;
  }
  for (const { transfer = [] } of net.transitions) for (const { to } of transfer) balance[to] = BALANCE.unknown;
  return {
    ...splitCompletion(net, complete),
    balance,
    footprints: net.transitions.map(footprintOf),
    dead: deadIn(net),
  };
}

function checkSize({ initial, transitions, atLeast }: Net): void {
  if (atLeast?.length) throw new InputError("a net whose initial marking is only a lower bound cannot be aligned with");
  if (initial.some((tokens) => tokens > MOST_TOKENS)) {
    throw new InputError(`the aligner takes at most ${grouped(MOST_TOKENS)} tokens on a place`);
  }
  const wide = transitions.find(({ orSplit = [] }) => orSplit.length > WIDEST_OR_SPLIT);
  if (wide) {
    const message = `${quoted(wide.name)} has more than the ${WIDEST_OR_SPLIT} optional outputs that the aligner takes`;
    throw new InputError(message, wide);
  }
}

function splitCompletion(net: Net, complete: Expression): Pick<Structure, "final" | "condition"> {
  const final = net.places.map(() => ANY_COUNT);
  const others = flatten(complete, "&&").filter((term) => {
    if (term.kind === "literal") return term.value === 0;
    if (term.kind !== "binary" || term.operator !== "==" || term.operands[1].kind !== "literal") return true;
    const count = term.operands[1].value;
    const places = flatten(term.operands[0], "+").map((part) => (part.kind === "variable" ? part.index : -1));
    const isOpen = (place: number): boolean => place >= 0 && (final[place] === ANY_COUNT || final[place] === count);
    if (!places.every(isOpen) || count < 0 || (count > 0 && places.length > 1)) return true;
    for (const place of places) final[place] = count;
    return false;
  });
  return { final, ...(others.length > 0 && { condition: allOf(others) }) };
}

function footprintOf(transition: Transition): Footprint {
  const { reset = [], orJoin = [], orSplit = [], inhibit = [], transfer = [], guard } = transition;
  const effect = effectOf(transition);
  const changed = (sign: number): number[] => [...effect.keys()].filter((place) => effect.get(place)! * sign > 0);
  const refilled = outputsOf(transition).filter((place) => reset.includes(place));
  const raised = [...changed(1), ...orSplit, ...transfer.map(({ to }) => to), ...refilled];
  const lowered = [...changed(-1), ...reset, ...orJoin];
  const read = [...inhibit.map(({ place }) => place), ...transfer.map(({ from }) => from)];
  const watched = [...reset, ...orJoin, ...read, ...(guard ? variablesOf(guard) : [])];
  for (const place of orSplit) effect.set(place, (effect.get(place) ?? 0) + 1);
  return { effect, raised: [...new Set(raised)], lowered: [...new Set(lowered)], watched: [...new Set(watched)] };
}

function deadIn({ places, transitions, initial }: Net): Set<number> {
  const lacking = transitions.map(({ consume }) => consume.length);
  const consumers = places.map((): number[] => []);
  transitions.forEach(({ consume }, index) => consume.forEach(({ place }) => consumers[place].push(index)));
  const markable = new Set([
    ...[...initial.keys()].filter((place) => initial[place] > 0),
    ...transitions.filter(({ consume }) => consume.length === 0).flatMap(outputsOf),
  ]);
  for (const place of markable) {
    for (const index of consumers[place]) {
      if (--lacking[index] === 0) for (const output of outputsOf(transitions[index])) markable.add(output);
    }
  }
  return new Set([...lacking.keys()].filter((index) => lacking[index] > 0));
}
