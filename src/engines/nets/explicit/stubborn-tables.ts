// The nodes and tests of assembly/explore/stubborn.ts.
import { allOf, type Expression, variablesOf } from "../../../base/expression.js";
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
  const conditions = [...net.transitions.map(enablingOf), ...goals];
  const setsOf = (count: number): TransitionSets => new TransitionSets(count, net.transitions.length, workspace);
  const [raisers, lowerers] = [setsOf(uses.length), setsOf(uses.length)];
  const [conflicts, otherEnablers] = [setsOf(net.transitions.length), setsOf(conditions.length)];
  uses.forEach((all, place) =>
    all.forEach((one) => {
      if (one.raises) raisers.add(place, one);
      if (one.lowers) lowerers.add(place, one);
      for (const other of all) if (conflict(one, other)) conflicts.add(one.transition, other);
    }),
  );

  const tests: number[] = [];
  const addTest = ({ place, low, high }: Range): void => {
    const home = layout.homeOf(place);
    if (home) tests.push(8 * home.field.word, home.field.shift, 2 ** home.field.bits - 1, home.code ?? NO_CODE);
    else tests.push(0, 0, 0, NO_CODE);
    // A range that no count meets asks for more than any.
    if (high < 0) tests.push(NO_LIMIT, NO_LIMIT);
    else tests.push(Math.max(0, low), Math.min(high, NO_LIMIT));
    tests.push(raisers.addressOf(place), lowerers.addressOf(place));
  };
  const testEnds = conditions.map((condition, node) => {
    const { ranges, rest } = conjunctionOf(condition);
    for (const place of rest.length > 0 ? variablesOf(allOf(rest)) : [])
      for (const use of uses[place]) if (use.raises || use.lowers) otherEnablers.add(node, use);
    ranges.forEach(addTest);
    return 4 * tests.length;
  });
  const first = workspace.put(Uint32Array.from(tests));
  const nodes = testEnds.flatMap((end, node) => [
    node < net.transitions.length ? conflicts.addressOf(node) : 0,
    otherEnablers.addressOf(node),
    first + (node > 0 ? testEnds[node - 1] : 0),
    first + end,
  ]);
  return workspace.put(Uint32Array.from(nodes));
}

/** Numbered sets with a bit for each transition, end to end in a workspace. */
class TransitionSets {
  private readonly bytesEach: number;
  private readonly first: number;
  private bytes: Uint8Array = new Uint8Array();

  constructor(
    private readonly count: number,
    transitions: number,
    private readonly workspace: Workspace,
  ) {
    this.bytesEach = 8 * wordsFor(transitions);
    this.first = workspace.allocate(count * this.bytesEach);
  }

  addressOf(set: number): number {
    return this.first + set * this.bytesEach;
  }

  add(set: number, { transition }: Use): void {
    // A view is empty once the memory has grown.
    if (this.bytes.length === 0) this.bytes = this.workspace.view(Uint8Array, this.first, this.count * this.bytesEach);
    this.bytes[set * this.bytesEach + (transition >> 3)] |= 1 << (transition & 7);
  }
}

function conflict(one: Use, other: Use): boolean {
  return interfere(one, other) || (one.lowers && other.takes > 0) || (other.lowers && one.takes > 0);
}
