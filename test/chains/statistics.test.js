import { describe, expect, onTestFinished, test, vi } from "vitest";
import { clopperPearson, dkwInterval } from "../../src/base/statistics/intervals.js";
import { designOf, fixedMethod } from "../../src/engines/chains/sampling/fixed.js";
import { startSampler } from "../../src/engines/chains/sampling/run.js";
import { quantityOf } from "../../src/engines/chains/sampling/plan.js";
import { applyRules, sequentialRule } from "../../src/engines/chains/sampling/sequential.js";
import { lower } from "../../src/languages/prism/lower.js";
import { outlineOf } from "../../src/languages/prism/outline.js";
import { PropertyScope } from "../../src/languages/prism/properties.js";
import { parseModel, parseProperty } from "../../src/languages/prism/syntax.js";
import { soundly, testContext } from "../support/product.js";
import { expectToHold, refusal, result, results, simple } from "./support.js";

const coin = (p) => simple("dtmc", 2, `[] s=0 -> ${p} : (s'=1) + 1-${p} : (s'=2);`, "rewards s=1 : 4; endrewards");
const HEADS = "P=? [ F s=1 ]";
const PROBABILITY = { isProbability: true, highest: 1 };

/** The share of seeds on which `trial` gives true. */
async function shareOfSeeds(p, property, seeds, trial) {
  const context = testContext();
  const chain = lower(outlineOf(parseModel(coin(p))), new Map());
  const query = new PropertyScope(chain, [], new Map()).resolve(parseProperty(property).value);
  const plan = { chain, starts: chain.initial, quantities: [quantityOf(query)], pathLength: 10 };
  const sampler = await startSampler(plan, context);
  let hits = 0;
  for (plan.seed = 0; plan.seed < seeds; plan.seed++) hits += Number(await trial(sampler, query, context.budget));
  sampler.close();
  return hits / seeds;
}

test.each([0.5, 0.1, 0.001])("the default interval at 0.95 covers p = %d", async (p) => {
  const coverage = await shareOfSeeds(p, HEADS, 3000, async (sampler, _, budget) => {
    await sampler.sample(0, 1000, budget);
    const [low, high] = fixedMethod(undefined, PROBABILITY).interval(sampler.tallies()[0].moments, 0.05);
    return low <= p && p <= high;
  });
  // Three standard errors of the measurement below the promise.
  expect(coverage).toBeGreaterThan(0.938);
  expect(coverage).toBeLessThan(0.995);
});

test.each([
  [0.55, "violated"],
  [0.45, "holds"],
])("at the edge of its indifference region, p = %d, SPRT errs in at most one run of 20", async (p, wrong) => {
  const errors = await shareOfSeeds(p, "P>=0.5 [ F s=1 ]", 3000, async (sampler, { threshold }, budget) => {
    const rule = sequentialRule(threshold, { method: "sprt", confidence: 0.95, width: 0.05 });
    return (await applyRules(sampler, [rule], budget))[0].answer.verdict === wrong;
  });
  expect(errors).toBeLessThan(0.062);
  expect(errors).toBeGreaterThan(0.03);
});

test("intervals and sample sizes have their known values", () => {
  expect(clopperPearson(0, 1000, 0.01)).toEqual([0, expect.closeTo(0.005284306, 9)]);
  expect(clopperPearson(105, 1000, 0.01)).toEqual([expect.closeTo(0.0814653582, 9), expect.closeTo(0.1323853115, 9)]);
  expect(designOf(fixedMethod("apmc", PROBABILITY), { width: 0.01, confidence: 0.99 }).paths).toBe(26_492);
  expect(designOf(fixedMethod("apmc", PROBABILITY), { width: 0.01, samples: 26_492 }).alpha).toBeCloseTo(0.01, 5);
  expect(designOf(fixedMethod(undefined, PROBABILITY), { width: 0.01, confidence: 0.99 }).paths).toBeCloseTo(
    16_684,
    -1,
  );
  const band = Math.sqrt(Math.log(200) / 2000);
  const bounds = dkwInterval({ count: 1000, mean: 1.5 }, [0, 1000, 0, 0], 4, 0.01);
  expect(bounds).toEqual([expect.closeTo(1.5 - 2 * band), expect.closeTo(1.5 + 3 * band)]);
});

describe("methods", () => {
  test.each(["clopper-pearson", "dkw", "apmc", "normal", "student", "bayes"])(
    "%s reaches the width asked for",
    async (method) => {
      const found = await result(coin(0.3), HEADS, { method, width: 0.02, confidence: 0.9999 });
      expectToHold(found, 0.3);
      expect(found.interval[1] - found.interval[0]).toBeLessThanOrEqual(0.04 + 1e-12);
      expect(found.details).toMatchObject({ seed: 1, paths: expect.any(Number) });
    },
  );

  test.each([undefined, "sprt", "bayes"])("%s decides thresholds", async (method) => {
    const found = await results(coin(0.3), ["P>0.25 [ F s=1 ]", "P<=0.25 [ F s=1 ]", "P>=0.4 [ F s=1 ]"], {
      method,
      engine: "sample",
    });
    expect(found.map(({ verdict }) => verdict)).toEqual(["holds", "violated", "violated"]);
  });

  test("a bounded reward gets DKW, and an unbounded one says that it is asymptotic", async () => {
    const [bounded, open] = await results(coin(0.3), ["R=? [ C<=3 ]", "R=? [ F s>0 ]"], { samples: 1000 });
    expect(bounded.method).toMatch(/DKW/);
    expectToHold(bounded, 2.4);
    expect(open.details.asymptotic).toBe(true);
  });

  test("a loose bound on a reward widens its interval less than DKW alone would", async () => {
    const text = simple("dtmc", 1, "[] s=0 -> 1e-9 : (s'=1) + 1-1e-9 : true;", "rewards true : 1+999*s; endrewards");
    const [usual, dkw] = await Promise.all(
      [undefined, "dkw"].map((method) => result(text, "R=? [ I=1 ]", { samples: 1e5, method })),
    );
    expectToHold(usual, 1 + 999e-9);
    expect(usual.interval[1]).toBeCloseTo(1 + (7 * 1000 * Math.log(2000)) / 3e5, 4);
    expect(dkw.interval[1]).toBeGreaterThan(6);
  });

  test("a sample that is cut short gives a wider interval, and decides what that allows", async () => {
    const stop = new AbortController();
    const onProgress = ({ activity, done }) => activity === "sampling" && done > 20_000 && stop.abort();
    const options = { samples: 1e14, signal: stop.signal, onProgress };
    const [estimate, test] = await results(coin(0.3), [HEADS, "P>0.1 [ F s=1 ]"], options);
    expect([estimate.verdict, test.verdict]).toEqual(["unknown", "holds"]);
    const { paths, confidence } = estimate.details;
    const parts = 6 + paths / 4096;
    const [low, high] = clopperPearson(Math.round(estimate.value * paths), paths, 0.001 / parts / (parts + 1));
    expect([confidence, ...estimate.interval]).toEqual([0.989, expect.closeTo(low, 9), expect.closeTo(high, 9)]);
  });

  test("queries that ran out of time together state the error of both tries", async () => {
    let now = performance.now();
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 10));
    onTestFinished(() => clock.mockRestore());
    const found = await results(coin(0.3), [HEADS, "P=? [ F s=2 ]"], { samples: 1e14, timeout: 5 });
    expect(found.map(({ details }) => details.confidence)).toEqual([0.978, 0.978]);
  });

  test("a threshold inside the interval is unknown, and senseless options are refused", async () => {
    expect((await result(coin(0.3), "P>0.3 [ F s=1 ]", { samples: 100 })).verdict).toBe("unknown");
    expect((await refusal(coin(0.3), HEADS, { samples: 9, width: 0.1, confidence: 0.9 })).message).toMatch(
      /at most two/,
    );
    expect((await refusal(coin(0.3), HEADS, { confidence: 95 })).message).toMatch(/--confidence/);
    expect((await refusal(coin(0.3), HEADS, { method: "sprt" })).message).toMatch(/threshold/);
  });
});

test.each([[["P=? [ F s=1 ]"]], [["P=? [ F s=1 ]", "P=? [ G s!=1 ]"]]])(
  "a cut-off path counts both ways: %s",
  async (properties) => {
    const slow = simple("dtmc", 2, "[] s!=1 -> 0.001 : (s'=1) + 0.999 : (s'=2-s);");
    const found = await result(slow, properties, { samples: 2000, pathLength: 100 });
    expect(found.value).toBeUndefined();
    expect(found.interval).toEqual([expect.closeTo(0.08, 1), 1]);
  },
);

test.each(["dtmc", "ctmc"])("a %s that nearly always loops is sampled without walking the loops", async (kind) => {
  const commands = "[go] s=0 -> 1e-9 : (s'=1) + 3e-9 : (s'=2) + 1-4e-9 : true;";
  const text = simple(kind, 2, commands, "rewards s=0 : 1; [go] true : 2; endrewards");
  const timed = kind === "ctmc" ? ["P=? [ F[1e8,2.5e8] s=1 ]", "R=? [ C<=2.5e8 ]"] : [];
  const truths = [0.25, 7.5e8, -0.25 * Math.expm1(-1), -7.5e8 * Math.expm1(-1)];
  const found = await results(text, [HEADS, "R=? [ F s>0 ]", ...timed], { samples: 20_000, confidence: 0.9999 });
  found.forEach(({ value }, index) => expect(value / truths[index]).toBeCloseTo(1, 1));
});

test("a seed gives the same digits on any number of threads", () => {
  const on = (threads) => {
    const properties = ["-p", 'P=? [ F<=40 "full" ]', "-p", "R=? [ C<=40 ]"];
    const options = ["--const", "agents=3", "--samples", "70000", "--seed", "7", "--json", "--threads", threads];
    return JSON.parse(soundly("check", "examples/helpdesk.sm", ...properties, ...options).stdout).results;
  };
  const alone = on("1");
  expect(alone[1].value).toBeGreaterThan(0);
  expect(on("2")).toEqual(alone);
});

test("a sweep gives the same results when threads share its points", async () => {
  const text = simple("dtmc", "N", "[] s<N -> 0.5 : (s'=s+1) + 0.5 : true;", "const N;");
  const on = (threads) =>
    results(text, ["P=? [ F<=60 s=N ]", "P=? [ F N ]"], { const: "N=1:40", samples: 20_000, threads });
  const alone = await on(1);
  expect(alone.filter(({ error }) => error)).toHaveLength(40);
  expect(await on(2)).toEqual(alone);
});
