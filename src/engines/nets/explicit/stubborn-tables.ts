// The nodes and tests of assembly/explore/stubborn.ts.
import { type Expression, variablesOf } from "../../../base/expression.js";
import type { Workspace } from "../../../runtime/workspace.js";
import { enablingOf } from "../conditions.js";
import type { Net } from "../net.js";
import { conjunctionOf, type Range } from "../ranges.js";
import { wordsFor } from "./examine.js";
import type { Layout } from "./layout.js";
import { interfere, type Use, usesByPlace } from "./uses.js";

const NO_CODE = -1;
const NO_LIMIT = 2 ** 32 - 1;

/** Writes a node for each transition and each of `goals`, and gives their address. Every markable place needs a field. */
export function writeStubbornNodes(net: Net, layout: Layout, goals: Expression[], workspace: Workspace): number {
  const uses = usesByPlace(net);
  const halves = 2 * wordsFor(net.transitions.length);
  const include = (set: Int32Array, { transition }: Use): void => {
    set[transition >> 5] |= 1 << transition;
  };
  const putSet = (members: Use[]): number => {
    const set = new Int32Array(halves);
    for (const use of members) include(set, use);
    return workspace.put(set);
  };
  const raisers = uses.map((all) => putSet(all.filter(({ raises }) => raises)));
  const lowerers = uses.map((all) => putSet(all.filter(({ lowers }) => lowers)));
  const conflicts = net.transitions.map(() => new Int32Array(halves));
  for (const all of uses) {
    for (const one of all) for (const other of all) if (conflict(one, other)) include(conflicts[one.transition], other);
  }

  const testOf = ({ place, low, high }: Range): number[] => {
    const { field: { word = 0, shift = 0, bits = 0 } = {}, code = NO_CODE } = layout.homeOf(place) ?? {};
    // A range that no count meets asks for more than any.
    const limits = high < 0 ? [NO_LIMIT, NO_LIMIT] : [Math.max(0, low), Math.min(high, NO_LIMIT)];
    return [8 * word, shift, 2 ** bits - 1, code, ...limits, raisers[place], lowerers[place]];
  };
  const nodes = [...net.transitions.map(enablingOf), ...goals].flatMap((condition, index) => {
    const { ranges, rest } = conjunctionOf(condition);
    const otherPlaces = new Set(rest.flatMap((part) => [...variablesOf(part)]));
    const otherEnablers = putSet(
      [...otherPlaces].flatMap((place) => uses[place].filter(({ raises, lowers }) => raises || lowers)),
    );
    const tests = Uint32Array.from(ranges.flatMap(testOf));
    const address = workspace.put(tests);
    return [
      index < conflicts.length ? workspace.put(conflicts[index]) : 0,
      otherEnablers,
      address,
      address + tests.byteLength,
    ];
  });
  return workspace.put(Uint32Array.from(nodes));
}

function conflict(one: Use, other: Use): boolean {
  return interfere(one, other) || (one.lowers && other.takes > 0) || (other.lowers && one.takes > 0);
}
