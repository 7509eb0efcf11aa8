// Wherever a limit falls, each result is right or unknown. The limits here count, and look at no clock.
import fc from "fast-check";
import { expect, test } from "vitest";
import { yawlFile } from "../../bench/models/yawl.js";
import { Budget } from "../../src/base/budget.js";
import { LimitReached } from "../../src/base/errors.js";
import { checkModels } from "../../src/engines/nets/checking/check.js";
import { singleToken } from "../../src/engines/nets/final-marking.js";
import { plainModel } from "../../src/languages/nets/plain-model.js";
import { read } from "../../src/languages/yawl/index.js";
import { propertiesOf, PROPERTY_NAMES, reachabilityGraph } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";
import { netFrom, randomNets } from "../support/random-nets.js";
import { expectReplay } from "../support/witness.js";
import { workflows } from "../workflows/random-workflows.js";

/** Every limit below this count is tried, and ever fewer above it. */
const SPARSE_FROM = 12;

class CountingBudget extends Budget {
  hasStopped = false;
  withheld = 0;

  /** Each grant of time lasts for the next number of `checks`, if any. The memory stays at what `claims` claims take. */
  constructor({ checks = [], claims = Infinity }) {
    super({}, () => Promise.resolve());
    Object.assign(this, { checks: [...checks], claims });
  }

  restartClock() {
    this.checksLeft = this.checks?.shift() ?? Infinity;
  }

  grantGrace() {
    this.restartClock();
  }

  check() {
    if (this.checksLeft-- > 0) return;
    this.hasStopped = true;
    throw new LimitReached("time", "time is up");
  }

  get bytesLeft() {
    return super.bytesLeft - this.withheld;
  }

  claim(bytes) {
    super.claim(bytes);
    if (this.claims-- > 0 || this.withheld > 0) return;
    this.hasStopped = true;
    this.withheld = this.bytesLeft;
  }
}

/** Tries ever later limits until none is reached. Each try gets a new model, so that nothing is known of its net. */
async function expectRightOrUnknown(newModel, names, options, mostMarkings = 300) {
  const { net, completion, tasks } = await newModel();
  const graph = reachabilityGraph(net, mostMarkings);
  fc.pre(graph?.length > 2);
  const starts = tasks.map((task) => task.starts);
  const expected = propertiesOf(net, graph, completion.final, starts);
  const questions = names.map((property) => ({ property }));
  // `spared` is the first property that the limit leaves alone.
  const kinds = [
    { limitsAt: (count) => ({ checks: [count] }), spared: 1 },
    { limitsAt: (count) => ({ checks: [...names, "findings"].map(() => count) }), spared: Infinity },
    { limitsAt: (count) => ({ checks: [...names.map(() => Infinity), count] }), spared: 0 },
    // Random runs need no memory, and would go on for long.
    { limitsAt: (count) => ({ claims: count }), spared: Infinity, mostTurns: options.engine ? Infinity : 4 },
  ];
  for (const { limitsAt, spared, mostTurns } of kinds) {
    for (let count = 0, hasStopped = true; hasStopped; count += 1 + Math.floor(count / SPARSE_FROM)) {
      const budget = new CountingBudget(limitsAt(count));
      const assignments = [{ model: await newModel(), questions }];
      const { results } = await checkModels(assignments, { ...options, mostTurns }, { ...testContext(), budget });
      ({ hasStopped } = budget);
      results.forEach(({ property, verdict, findings = [] }, index) => {
        const mayBeUnknown =
          options.engine === "coverability" || mostTurns < Infinity || (hasStopped && index < spared);
        const where = `${property} within ${JSON.stringify(limitsAt(count))}`;
        if (verdict !== "unknown" || !mayBeUnknown)
          expect(verdict, where).toBe(expected[property] ? "holds" : "violated");
        for (const { witness } of findings) if (witness) expectReplay(net, witness);
      });
      expect(budget.bytesLeft + budget.withheld).toBe(testContext().budget.bytesLeft);
    }
  }
}

const orders = fc.shuffledSubarray(PROPERTY_NAMES, { minLength: 3, maxLength: 4 });
const runs = { seed: 1, numRuns: Number(process.env.RUNS ?? 2), endOnFailure: true };
const engines = [{}, { engine: "symbolic", reduce: "none" }, { engine: "coverability", reduce: "none" }];

test.each(engines)("random workflows, with %o", async (options) => {
  const agrees = (tasks, names) => {
    const newModel = async () =>
      (await (await read({ text: async () => yawlFile(tasks) }, {}, testContext())).nets())[0];
    return expectRightOrUnknown(newModel, names, options);
  };
  await fc.assert(fc.asyncProperty(workflows, orders, agrees), runs);
});

test.each(engines)("random nets, with %o", async (options) => {
  const agrees = (drawn, names, end) =>
    expectRightOrUnknown(() => plainModel({ ...drawn }, [singleToken(drawn, end)]), names, options);
  const nets = randomNets(["weights", "reset", "inhibit", "looksAhead", "orSplit"], { places: 6 });
  await fc.assert(fc.asyncProperty(nets, orders, fc.nat(5), agrees), runs);
});

test("a net whose store grows and whose fields widen", async () => {
  const lines = ["a: i -> p", "b: p -> q", "c: q -> r", "d: r -> p", "end: r -> o", "drop: q ->"];
  const newModel = () => {
    const net = netFrom(lines, { i: 9 });
    net.transitions[0].produce[0].weight = 2;
    return plainModel(net, [singleToken(net, 4)]);
  };
  const names = ["safe", "no-dead-tasks", "option-to-complete", "proper-completion"];
  await expectRightOrUnknown(newModel, names, { engine: "explicit" }, 20_000);
});
