import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { walk } from "../../src/base/expression.js";
import { enablingOf, holdsIn } from "../../src/engines/nets/conditions.js";
import { guardOrJoins } from "../../src/engines/nets/or-joins.js";
import { fired, firingsFrom, isEnabled } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { netFrom, randomNets } from "../support/random-nets.js";
import { blockNets, netOfBlocks } from "./block-nets.js";

const SCALE = Number(process.env.SCALE ?? 1);

// Compares each guard with the oracle in the first reachable markings.
async function expectExactGuards(net) {
  const { transitions } = await guardOrJoins(net, testContext());
  const joins = [...transitions.keys()].filter((index) => transitions[index].looksAhead);
  const markings = new Map([[String(net.initial), net.initial]]);
  for (const marking of markings.values()) {
    const enabled = joins.filter((join) => holdsIn(net, marking, enablingOf(transitions[join])));
    expect(enabled).toEqual(joins.filter((join) => isEnabled(net, marking, join)));
    for (const firing of markings.size < 120 ? firingsFrom(net, marking) : []) {
      const next = fired(net, marking, firing);
      markings.set(String(next), next);
    }
  }
}

async function guardSize(net) {
  let nodes = 0;
  for (const { guard } of (await guardOrJoins(net, testContext())).transitions) if (guard) walk(guard, () => nodes++);
  return nodes;
}

const branches = (count, child) => Array.from({ length: count }, () => child);

describe("the guards of OR-joins", () => {
  it("agree with the oracle on random nets with resets", async () => {
    const nets = randomNets(["weights", "reset", "looksAhead", "orSplit"], { places: 6, transitions: 10 });
    await fc.assert(fc.asyncProperty(nets, expectExactGuards), { seed: 1, numRuns: 250 * SCALE });
  });

  it("agree with the oracle on structured nets and on flawed ones", async () => {
    await fc.assert(fc.asyncProperty(blockNets(), expectExactGuards), { seed: 2, numRuns: 60 * SCALE });
  });

  it("make an inner join wait for a token that could come round a loop", async () => {
    await expectExactGuards(netOfBlocks(["loop", ["or-or", ["or-or", "task", "task"], "task"], "task"]));
  });

  it("make a join wait if its one token could go round through an OR-block and come back as two", async () => {
    const steps = ["s: i -> p", "f: p -> a b", "k: a b -> q", "x: q -> c", "y: q -> d", "r: c -> p", "j: c d -> o"];
    const net = netFrom(steps);
    for (const join of [net.transitions[2], net.transitions[6]]) {
      Object.assign(join, { consume: [], orJoin: join.consume.map(({ place }) => place), looksAhead: true });
    }
    await expectExactGuards(net);
  });

  it("stay small after races", async () => {
    const round = ["sequence", ["race", "task", "task"], ["or-or", "task", "task"]];
    await expectExactGuards(netOfBlocks(["loop", round, round]));
    const many = netOfBlocks(["sequence", ...branches(100, round)]);
    expect(await guardSize(many)).toBe(100 * (await guardSize(netOfBlocks(["or-or", "task", "task"]))));
  });

  it("grow in step with a structured net", async () => {
    const block = ["or-or", ...branches(11, ["and-and", "task", "task"])];
    const one = await guardSize(netOfBlocks(block));
    expect(one).toBeLessThan(400);
    expect(await guardSize(netOfBlocks(["loop", ["sequence", ...branches(500, block)], "task"]))).toBe(500 * one);
  });

  it("stay small after a parallel block with a cancellation", async () => {
    const block = ["or-or", "task", "task"];
    const net = netOfBlocks(["sequence", ["and-and", "task", "task"], ...branches(100, block)]);
    net.transitions[0].reset = [net.transitions[1].consume[0].place];
    expect(await guardSize(net)).toBe(100 * (await guardSize(netOfBlocks(block))));
  });

  it("do not multiply the positions of parallel branches, even where a second token may follow", async () => {
    const wide = ["and-and", ...branches(30, ["sequence", "task", "task"])];
    const net = netOfBlocks(["sequence", wide, ["or-or", wide, "task"]]);
    net.initial[0] = 2;
    expect(await guardSize(net)).toBeLessThan(200);
  });

  it("are worked out once for a net", async () => {
    const net = netOfBlocks(["or-or", "task", "task"]);
    const guarded = await guardOrJoins(net, testContext());
    expect(await guardOrJoins(net, testContext())).toBe(guarded);
    expect(await guardOrJoins(guarded, testContext())).toBe(guarded);
  });
});
