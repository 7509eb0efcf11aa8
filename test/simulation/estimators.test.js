import { describe, expect, test } from "vitest";
import { statusOf } from "../../build/node.js";
import { clopperPearson } from "../../src/base/statistics/intervals.js";
import { welch } from "../../src/engines/simulation/estimation/welch.js";
import { ask, covers, file, numberProcess, run } from "./support.js";

const drawn = (draw) => numberProcess(draw, (x) => x);
const X = 'E[ s.rval("x") ]';
const near = (value) => expect.closeTo(value, 9);

/** A simulator that aborts the signal at one of its draws. */
function stopping(draws, draw) {
  const stop = new AbortController();
  const next = (random) => (--draws === 0 && stop.abort(), draw(random));
  return { model: numberProcess(next, (_, random) => next(random)), signal: stop.signal };
}

/** The share of analyses at 90% confidence whose interval holds the truth. */
async function coverage(model, query, truth, options, analyses) {
  let hits = 0;
  for (let seed = 0; seed < analyses; seed++) {
    const result = await ask(model, query, { confidence: 0.9, seed, ...options });
    expect(result.interval[1] - result.interval[0]).toBeLessThanOrEqual(options.delta);
    hits += covers(result, truth);
  }
  return hits / analyses;
}

describe("transient estimates", () => {
  test.each([
    ["a probability", (random) => Number(random() < 0.3), 0.3, 0.1],
    ["a rare event", (random) => Number(random() < 0.01), 0.01, 0.02],
    ["a skewed mean", (random) => -Math.log(1 - random()), 1, 0.2],
    ["a rare cost", (random) => (random() < 0.02 ? 12 : 10), 10.04, 0.05],
  ])("cover %s", async (_, draw, truth, delta) => {
    expect(await coverage(drawn(draw), X, truth, { delta }, 150)).toBeGreaterThan(0.85);
  });

  test("an event that was never seen is not 0 ± 0", async () => {
    const { value, interval } = await ask(
      drawn(() => 0),
      X,
      { samples: 60, confidence: 0.95 },
    );
    expect([value, interval[0]]).toEqual([0, 0]);
    expect(interval[1]).toBeCloseTo(1 - 0.025 ** (1 / 60), 9);
  });

  test("an interval that closes by its width allows for that choice", async () => {
    const { value, interval, details } = await ask(
      drawn((random) => Number(random() < 0.1)),
      X,
      { delta: 0.1 },
    );
    expect(interval).toEqual(clopperPearson(Math.round(value * details.runs), details.runs, 0.02 / 3).map(near));
  });

  test("each mean closes at its own width, and a cap ends the analysis", async () => {
    const model = drawn((random) => random());
    const { results } = await run(model, { property: [X, X], delta: [0.5, 0.001], maxSamples: 500 });
    expect(results.map(({ details }) => details.runs)).toEqual([100, 500]);
  });

  test.each([
    ["a probability", (random) => Number(random() < 0.8), 0.01],
    ["a mean just below 1", (random) => 1.9 * random(), 0.0475],
    ["a mean just above 1", (random) => 2.1 * random(), 0.0525],
    ["a mean near 0", (random) => random() - 0.5, 0.01],
  ])("the default width for %s", async (_, draw, width) => {
    const [low, high] = (await ask(drawn(draw), X)).interval;
    expect((high - low) / width).toBeCloseTo(0.92, 0.7);
  });

  test("runs that are cut off give a wider interval, which is marked unknown and states its confidence", async () => {
    const { model, signal } = stopping(2000, (random) => Number(random() < 0.3));
    const { verdict, value, interval, details } = await ask(model, X, { samples: 1e6, signal });
    const { runs, confidence } = details;
    expect([verdict, confidence]).toEqual(["unknown", 0.989]);
    expect(interval).toEqual(clopperPearson(Math.round(value * runs), runs, 0.001 / (runs * (runs + 1))).map(near));
  });

  test("a comparison that is cut off gives the difference of two intervals, and no test", async () => {
    const { model, signal } = stopping(50_000, () => 1);
    const options = { samples: 1e5, signal, against: model };
    const { verdict, interval, details } = await ask(
      drawn(() => 0),
      X,
      options,
    );
    expect([verdict, details]).toEqual(["unknown", { first: 0, second: 1, confidence: near(0.99 * 0.989) }]);
    expect(interval).toEqual([expect.closeTo(1, 1), 1]);
  });
});

describe("steady states", () => {
  const flipping = file(
    "m.pm",
    "dtmc module m x : [0..1]; [] x=0 -> 0.1:(x'=1) + 0.9:true; [] x=1 -> 0.3:(x'=0) + 0.7:true; endmodule",
  );
  const timed = file("m.sm", "ctmc module m x : [0..1]; [] x=0 -> 1:(x'=1); [] x=1 -> 9:(x'=0); endmodule");

  test.each(["autoBM", "autoRD"])("%s covers the mean of a correlated chain", async (method) => {
    expect(await coverage(flipping, `${method}(${X})`, 0.25, { delta: 0.02 }, 60)).toBeGreaterThan(0.8);
  });

  test.each(["autoBM", "autoRD", "steady"])("%s weighs the states of a CTMC by their time", async (method) => {
    expect(covers(await ask(timed, `${method}(${X})`), 0.1)).toBe(true);
  });

  test("the warm-up outlasts a long transient, which is then left out", async () => {
    const slow = numberProcess(
      () => 100,
      (x, random) => 0.9995 * x + 0.0005 * (random() - 0.5),
    );
    expect((await ask(slow, `autoWarmup(${X})`)).value).toBeGreaterThan(20_000);
  });

  test("a value that stands still at first is not taken for the steady state", async () => {
    const late = file("m.pm", "dtmc module m x : [0..1]; [] x=0 -> 0.00005:(x'=1) + 0.99995:true; endmodule");
    for (const method of ["autoBM", "autoRD", "steady"]) {
      expect((await ask(late, `${method}(${X})`, { delta: 0.2 })).value, method).toBe(1);
    }
  });

  test("runs that are slower to settle than the first are no other regime", async () => {
    const absorbed = file("m.pm", "dtmc module m x : [0..1]; [] x=0 -> 0.001:(x'=1) + 0.999:true; endmodule");
    for (let seed = 0; seed < 25; seed++) {
      expect(covers(await ask(absorbed, `steady(${X})`, { seed, delta: 0.3 }), 1), `seed ${seed}`).toBe(true);
    }
  });

  test("when it is cut off, the diagnosis keeps the interval reached", async () => {
    const { model, signal } = stopping(200_000, (random) => random());
    const result = await ask(model, `steady(${X})`, { delta: 1e-7, signal });
    expect(result).toMatchObject({ verdict: "unknown", details: { ergodicity: "not tested" } });
    expect(result.value).toBeCloseTo(0.5, 1);
  });

  test("the diagnosis passes an ergodic model", async () => {
    for (let seed = 0; seed < 10; seed++) {
      const result = await ask(flipping, `steady(${X})`, { seed });
      expect(result.details.ergodicity).toBe("no violation observed");
    }
  });

  test("the diagnosis catches runs that settle in one of two regimes", async () => {
    const split = file("m.pm", "dtmc module m x : [0..2] init 1; [] x=1 -> 0.5:(x'=0) + 0.5:(x'=2); endmodule");
    const report = await run(split, { property: [`steady(${X})`] });
    expect(report.results[0].findings[0].code).toBe("not-ergodic");
    expect(statusOf(report)).toBe(1);
  });

  test("the diagnosis catches runs whose own levels are normally spread", async () => {
    const level = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const result = await ask(
      drawn((random) => level(random) / 10),
      `steady(${X})`,
      { delta: 0.05, seed: 3 },
    );
    expect(result.verdict).toBe("violated");
  });
});

describe("comparisons", () => {
  const shifted = drawn((random, { shift = 0 }) => random() + shift);

  test("Welch's test and its power agree with the textbook", () => {
    // Two groups of 64 with a standardised gap of 0.5 have the power 0.8015 at the level 0.05.
    const { pValue, power } = welch(
      { mean: 0, variance: 1 / 64, count: 64 },
      { mean: 1.979 / 32 ** 0.5, variance: 1 / 64, count: 64 },
      0.05,
    );
    expect(pValue).toBeCloseTo(0.05, 4);
    expect(power(0.5)).toBeCloseTo(0.8015, 3);
    expect(power(0)).toBeCloseTo(0.05, 4);
  });

  test("the test keeps its level, and finds a gap as often as its power says", async () => {
    const rejections = async (shift) => {
      const all = [];
      for (let seed = 0; seed < 100; seed++) {
        all.push(
          (await ask(shifted, X, { againstConst: { shift }, samples: 50, confidence: 0.9, effect: 0.1, seed })).details,
        );
      }
      return { share: all.filter(({ differs }) => differs).length / 100, power: all[0].power };
    };
    expect((await rejections(0)).share).toBeLessThan(0.18);
    const { share, power } = await rejections(0.1);
    expect(Math.abs(share - power)).toBeLessThan(0.15);
  });

  test("two events that were never seen do not differ by exactly 0", async () => {
    const { interval, details } = await ask(
      drawn(() => 0),
      X,
      { againstConst: "shift=1", samples: 50 },
    );
    expect(interval[1]).toBeGreaterThan(0.01);
    expect(details.differs).toBe(false);
  });
});
