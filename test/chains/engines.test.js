import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { explore, simulate } from "../../src/entries/node.js";
import { distribution, models, statesOf, textOf } from "./oracle.js";
import { expectToHold, model, result, results, simple, tooLargeToTable } from "./support.js";

const SAMPLE = { engine: "sample", samples: 4000, confidence: 0.999999 };

function truthsOf(random) {
  const states = statesOf(random);
  const mean = (shares, valueOf) =>
    shares.reduce((sum, share, index) => sum + share * Number(valueOf(states[index])), 0);
  const atFour = (stopped) =>
    random.kind === "dtmc" ? distribution(states, stopped, 1, 2) : distribution(states, stopped, 2 ** -24, 26);
  const atLast = (stopped) => distribution(states, stopped, 2 ** -12, 40);
  const [isGoal, isDecided, never] = [({ x }) => x === 2, ({ x, y }) => x === 2 || y === 1, () => false];
  return {
    "P=? [ y!=1 U x=2 ]": mean(atLast(isDecided), isGoal),
    "P=? [ G x!=2 ]": 1 - mean(atLast(isGoal), isGoal),
    "P=? [ y!=1 U<=4 x=2 ]": mean(atFour(isDecided), isGoal),
    "P=? [ F[4,4] x=2 ]": mean(atFour(never), isGoal),
    "R=? [ I=4 ]": mean(atFour(never), ({ x }) => (x === 0 ? 2 : 0)),
    "S=? [ x=2 ]": mean(atLast(never), isGoal),
    "R=? [ S ]": mean(atLast(never), ({ earns }) => earns),
  };
}

test("on random models both engines agree with plain iteration", async () => {
  const agree = async (random) => {
    const truths = Object.entries(truthsOf(random));
    const properties = truths.map(([property]) => property);
    const exact = await results(textOf(random), properties, { engine: "exact" });
    truths.forEach(([, truth], index) => expect(exact[index].value).toBeCloseTo(truth, 5));
    const sampled = await results(textOf(random), properties.slice(0, 5), SAMPLE);
    sampled.forEach((estimate, index) => expectToHold(estimate, exact[index].value));
    expectToHold(await result(textOf(random), properties[2], SAMPLE), exact[2].value);
  };
  await fc.assert(fc.asyncProperty(models, agree), { seed: 4, numRuns: 20 });
});

test("sampling the compiled model agrees with the exact engine, traps and rewards included", async () => {
  const properties = ["P=? [ y!=1 U x=2 ]", "P=? [ G x!=2 ]"];
  const agree = async (random) => {
    const exact = await results(textOf(random), properties, { engine: "exact" });
    const sampled = await results(tooLargeToTable(textOf(random)), properties, { ...SAMPLE, samples: 500 });
    sampled.forEach((estimate, index) => {
      expect(estimate.details.undecided).toBeUndefined();
      expectToHold(estimate, exact[index].value);
    });
  };
  await fc.assert(fc.asyncProperty(models, agree), { seed: 5, numRuns: 6 });
  const counter = tooLargeToTable(
    simple("dtmc", 1, "[] s=0 -> 0.25 : (s'=1) + 0.75 : true;", "rewards [] true : 2; endrewards"),
  );
  const rewards = await results(counter, ["R=? [ F s=1 ]", "R=? [ C<=3 ]", "R=? [ F false ]"], SAMPLE);
  [8, 3.5, Infinity].forEach((truth, index) => expectToHold(rewards[index], truth));
});

describe("a model of many commands", () => {
  const STATES = 500;
  const sum = (count, term) => Array.from({ length: count }, (_, index) => term(index)).join("+");
  const ways = (state) =>
    [0, 1, 2].map((way) => ({ to: (state * (way + 2) + way + 1) % STATES, weight: 1 + ((state + way) % 5) }));

  function goalWithin(steps) {
    const isGoal = (state) => state % 7 === 3;
    let chances = Array.from({ length: STATES }, (_, state) => Number(isGoal(state)));
    const mean = (all, valueOf) => all.reduce((total, way) => total + way.weight * valueOf(way), 0);
    for (let step = 0; step < steps; step++) {
      chances = chances.map((_, state) =>
        isGoal(state) ? 1 : mean(ways(state), ({ to }) => chances[to]) / mean(ways(state), () => 1),
      );
    }
    return chances[0];
  }

  // `z` stays 0, and the terms with it give the commands so many forms.
  test.each([
    ["of one form", { forms: 1, gap: 1, guard: (value) => `s=${value}` }],
    ["of many forms", { forms: 60, gap: 3, guard: (value) => `s=${value}` }],
    ["on far-apart values", { forms: 2, gap: 1000, guard: (value) => `s=${value} & z=0` }],
    ["that test ranges", { forms: 2, gap: 1, guard: (value) => `s>=${value} & s<${value + 1}` }],
    ["that synchronise", { forms: 2, gap: 1, guard: (value) => `s=${value}`, actions: 400 }],
  ])("%s agrees with plain iteration", async (_, { forms, gap, guard, actions }) => {
    const action = (state) => (actions ? `a${state % actions}` : "");
    const commands = Array.from({ length: STATES }, (_, state) => {
      const total = ways(state).reduce((all, { weight }) => all + weight, 0);
      const zero = sum(1 + (state % forms), () => "z");
      const branches = ways(state).map(
        ({ to, weight }, way) => `(${weight}+${way ? 0 : zero})/${total} : (s'=${to * gap})`,
      );
      return `[${action(state)}] ${guard(state * gap)} -> ${branches.join(" + ")};`;
    });
    const partner = Array.from({ length: actions ?? 0 }, (_, index) => `[a${index}] true -> true;`).join("");
    const text = simple(
      "dtmc",
      STATES * gap,
      `z : [0..1]; ${commands.join("\n")}`,
      `module partner ${partner} endmodule`,
    );
    const property = `P=? [ F<=6 mod(floor(s/${gap}), 7)=3 ]`;
    expect((await result(text, property)).value).toBeCloseTo(goalWithin(6), 10);
    const query = `E[ within(6, "mod(floor(s/${gap}), 7)=3") ]`;
    const {
      results: [estimate],
    } = await simulate(model(text), { property: [query], samples: 4000, confidence: 0.999999, seed: 1, threads: 1 });
    expectToHold(estimate, goalWithin(6));
  });

  test("finds a state in a label that lists many", async () => {
    const listed = Array.from({ length: 300 }, (_, index) => (index % 2 ? `s=${3 * index} & b` : `s=${3 * index}`));
    const text = simple("dtmc", 999, "b : bool; [] s<999 -> 0.5 : (s'=s+1) & (b'=true) + 0.5 : (s'=s+1) & (b'=false);");
    const conditions = [listed, [...listed, "s>997"]].map((terms) => `filter(count, ${terms.join("|")})`);
    // Each value of `s` but 0 occurs with both values of `b`.
    expect(await results(text, conditions)).toMatchObject([{ value: 449 }, { value: 453 }]);
  });

  test("tells which of its like commands is at fault", async () => {
    const commands = Array.from({ length: 300 }, (_, state) => `[] s=${state} -> (s'=s+1);`);
    const { error } = await result(simple("dtmc", 200, commands.join("\n")), "P=? [ F false ]");
    expect(error).toMatchObject({ line: 204, message: expect.stringMatching(/out of its range.*s=200/) });
  });
});

describe("cases that simulators get wrong or do not finish", () => {
  const stages = simple("ctmc", 2, "[] s=0 -> 1 : (s'=1); [] s=1 -> 2 : (s'=2);");
  const fork = (kind) => simple(kind, 2, "[] s=0 -> 0.5 : (s'=1) + 0.5 : (s'=2);", "rewards true : 1; endrewards");
  const trap = simple(
    "dtmc",
    3,
    "[] s=0 -> 0.5 : (s'=1) + 0.5 : (s'=2); [] s>=2 -> (s'=5-s);",
    "rewards s=0 : 1; endrewards",
  );
  test.each([
    ["P=? [ s<=1 U[1,2] s=1 ]", stages, 2 * (Math.exp(-1) - Math.exp(-2))],
    ["P=? [ X<=0.5 s=1 ]", stages, 1 - Math.exp(-0.5)],
    ["P=? [ s=1 U>0 s=0 ]", stages, 0],
    ["P=? [ F<=1 s=1 ]", fork("ctmc"), (1 - Math.exp(-1)) / 2],
    ["P=? [ F[3,5] s=1 ]", fork("dtmc"), 0.5],
    ["R=? [ C<=5 ]", fork("dtmc"), 5],
    ["R=? [ C<=2.5 ]", fork("ctmc"), 2.5],
    ['P=? [ F "deadlock" ]', fork("dtmc"), 1],
    ['P=? [ "init" W s=2 ]', fork("dtmc"), 0.5],
    ["P=? [ s=1 R s<2 ]", fork("dtmc"), 0.5],
    ["P=? [ X s=0 ]", simple("dtmc", 1, "[] s=1 -> true;"), 1],
    ["P=? [ F s=1 ]", trap, 0.5],
    ["R=? [ F s=1 ]", trap, Infinity],
  ])("%s", async (property, text, truth) => {
    expect(Number((await result(text, property, { engine: "exact" })).value)).toBeCloseTo(truth, 10);
    expectToHold(await result(text, property, { ...SAMPLE, samples: 30_000 }), truth);
  });
});

test("the example of Mangi, Su and Zhang", async () => {
  const text = `dtmc module process s : [1..5] init 1;
    [] s=1 -> 0.5:(s'=2) + 0.33333:(s'=3) + 0.16667:(s'=5);
    [] s=2 -> 0.6:(s'=3) + 0.4:(s'=4);  [] s=3 -> 0.4:(s'=2) + 0.6:(s'=4);  [] s=5 -> (s'=4); endmodule`;
  expect((await explore(model(text))).results.map(({ value }) => value)).toEqual([5, 9]);
  expect(await result(text, 'E [ F "deadlock" ]')).toMatchObject({
    verdict: "holds",
    witness: { steps: { length: 3 } },
  });
  expect((await result(text, "P=? [ F s=x ]", { properties: "const int x;" })).error.message).toMatch(
    /'x' has no value/,
  );
  const reached = await results(text, "P=? [ F s=x ]", { const: "x=1:5" });
  expect(reached.map(({ value }) => value)).toEqual([1, 0.633332, 0.63333, 1, 0.16667]);
  const pairs = await results(text, "P<0.7 [ (s=x) U (s=y) ]", { const: "x=1:5,y=1:5" });
  expect(pairs.filter(({ verdict }) => verdict !== "holds").map(({ scope }) => scope)).toEqual(
    [1, 2, 3, 4, 5].map((x) => `x=${x},y=1`),
  );
});

describe("the exact engine", () => {
  test("is right where value iteration stops far too early", async () => {
    const text = `dtmc module m s : [-200..200] init 0;
      [] s=0 -> 0.3 : (s'=1) + 0.7 : (s'=-1);
      [] s>0 & s<200 -> 0.5 : (s'=s+1) + 0.5 : (s'=0);  [] s<0 & s>-200 -> 0.5 : (s'=s-1) + 0.5 : (s'=0); endmodule`;
    expect((await result(text, "P=? [ F s=200 ]")).value).toBeCloseTo(0.3, 12);
  });

  test("iterates components that are too wide to eliminate", async () => {
    const bits = Array.from(
      { length: 12 },
      (_, bit) =>
        `module m${bit} b${bit} : bool; [] !b${bit} -> 1 : (b${bit}'=true); [] b${bit} -> 3 : (b${bit}'=false); endmodule`,
    );
    const text = `ctmc ${bits.join("\n")} rewards true : 1; endrewards`;
    const found = await results(text, ["S=? [ b0 & b1 ]", "P=? [ !b1 U b0 ]", "R=? [ F b0 ]"]);
    expect(found.every(({ method }) => method.includes("sound value iteration"))).toBe(true);
    [1 / 16, 0.5, 1].forEach((truth, index) => expect(found[index].value).toBeCloseTo(truth, 7));
  });

  test("decides thresholds of 0 and 1 on the graph, and tells them from E and A", async () => {
    const text = simple("dtmc", 1, "[] s=0 -> 0.5 : (s'=1) + 0.5 : true;");
    const properties = [
      "P>=1 [ F s=1 ]",
      "A [ F s=1 ]",
      "P>=1 [ F<=5000 s=1 ]",
      "P>0 [ G s=0 ]",
      "E [ G s=0 ]",
      "S>=1 [ s=1 ]",
      "P>=0.5 [ X P>=1 [ G s=1 ] ]",
    ];
    const holds = (await results(text, properties)).map(({ verdict }) => verdict === "holds");
    expect(holds).toEqual([true, false, false, false, true, true, true]);
  });

  test("gives a range over an init block, and filters it", async () => {
    const text = simple(
      "dtmc",
      3,
      "[] s<3 -> 0.5 : (s'=s+1) + 0.5 : true;",
      "init s<2 endinit rewards true : 1; endrewards",
    );
    const found = await results(text, [
      "R=? [ F s=3 ]",
      'filter(max, R=? [ F s=3 ], "init")',
      "R>5 [ F s=3 ]",
      "filter(count, s>0)",
    ]);
    expect(found).toMatchObject([{ interval: [4, 6] }, { value: 6 }, { verdict: "violated" }, { value: 3 }]);
  });

  test("on random models, LTL agrees with formulas of one operator that mean the same", async () => {
    const pairs = [
      ["(F x=2) & (F x=2 | y=1)", "F x=2"],
      ["G F x=2", "F P>=1 [ G P>=1 [ F x=2 ] ]"],
      ["(y!=1 U x=2) | (G y!=1)", "y!=1 W x=2"],
      ["(X X x=2) | (X F<=2 x=2)", "F[1,3] x=2"],
    ];
    const agree = async ({ modules }) => {
      const found = await results(
        textOf({ kind: "dtmc", modules }),
        pairs.flat().map((path) => `P=? [ ${path} ]`),
      );
      pairs.forEach((_, index) => expect(found[2 * index].value).toBeCloseTo(found[2 * index + 1].value, 10));
    };
    await fc.assert(fc.asyncProperty(models, agree), { seed: 6, numRuns: 20 });
  });

  test("says unknown when memory runs out", async () => {
    const found = await result(simple("dtmc", 1e8, "[] s<100000000 -> (s'=s+1);"), "P=? [ F s<0 ]", {
      engine: "exact",
      memory: 8,
    });
    expect(found).toMatchObject({ verdict: "unknown", reason: expect.stringContaining("--memory") });
  });
});

test("a compiled CTMC draws its delays", async () => {
  // The step that widens the chain has rate 1 too, so the goal is reached after two exponential delays.
  const text = tooLargeToTable(simple("ctmc", 1, "[] s=0 -> 1+s : (s'=1);", "rewards s=1 : 1; endrewards"));
  const found = await results(text, ["P=? [ F<=1 s=1 ]", "P=? [ G[1,2] s=0 ]", "R=? [ I=1 ]", "R=? [ C<=1 ]"], {
    ...SAMPLE,
    samples: 30_000,
  });
  [1 - 2 / Math.E, 3 / Math.E ** 2, 1 - 2 / Math.E, 3 / Math.E - 1].forEach((truth, index) =>
    expectToHold(found[index], truth),
  );
});

test("a stiff CTMC is solved without taking its 150 million steps", async () => {
  // The two fast states are even at once, and are left at half the slow rate.
  const commands = "[] s<2 -> 1000 : (s'=1-s); [] s=0 -> 500 : true; [] s=1 -> 2e-5 : (s'=2);";
  const text = simple("ctmc", 2, commands, "rewards s=1 : 1; endrewards");
  let steps = 0;
  const found = await results(
    text,
    ["R=? [ C<=1e5 ]", "R=? [ I=1e5 ]", "P=? [ F<=1e5 s=2 ]", "P=? [ G<=1e5 s<2 ]", "P=? [ s<2 U[5e4,1e5] s=2 ]"],
    { onProgress: ({ done }) => (steps = Math.max(steps, done)) },
  );
  expect(steps).toBeLessThan(1e6);
  const truths = [
    5e4 * (1 - Math.exp(-1)),
    Math.exp(-1) / 2,
    1 - Math.exp(-1),
    Math.exp(-1),
    Math.exp(-0.5) - Math.exp(-1),
  ];
  expect(found.map(({ value }, index) => value / truths[index])).toEqual(truths.map(() => expect.closeTo(1, 6)));
});

test("a CTMC that is too stiff to solve is sampled, unless the engine is named", async () => {
  const text = simple("ctmc", 2, "[] s=0 -> 1 : (s'=1); [] s=1 -> 1e12 : (s'=2);");
  expectToHold(await result(text, "P=? [ F<=1 s=2 ]"), 1 - Math.exp(-1));
  expect((await result(text, "P=? [ F<=1 s=2 ]", { engine: "exact" })).reason).toContain(
    "too large for the chain's rates",
  );
});
