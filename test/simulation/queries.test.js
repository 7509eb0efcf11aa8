import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { info } from "../../build/node.js";
import { fuzz } from "../support/fuzz.js";
import { ask, file, generator, numberProcess, run } from "./support.js";

const counter = numberProcess(
  () => 0,
  (x) => x + 2,
);
const valueOf = async (query, options) => (await ask(counter, query, { samples: 2, ...options })).value;

describe("MultiQuaTEx", () => {
  test.each([
    ["E[ 1 + 2 * 3 - 4 / 8 ]", 6.5],
    ["E[ !(1 > 2) && (0 || 3 >= 3) ]", 1],
    ["E[ max(-1, Math.abs(-4)) ]", 4],
    ["E[ floor(1e5) * min(ceil(1e5), round(1e6)) ]", 1e10],
    ["E[ round(2e9) + ceil(2e9) - -floor(-2147483648) ]", 4e9 - 2 ** 31],
    ["E[ pow(floor(2), floor(-1)) ]", 0.5],
    ['E[ at(5, "x") ]', 10],
    ['E[ atTime(2.5, "x") ]', 4],
    ['E[ within(0, "x") ]', 0],
    ['sum(n, s) = if n == 0 then s else # sum(n - 1, s + s.rval("x")) fi; eval E[ sum(4, 0) ];', 12],
    ["swap(n, a, b) = if n == 0 then a - b else swap(n - 1, b, a) fi; eval E[ swap(3, 1, 5) ];", 4],
    ['pick(o) = if o == "x" then s.rval(o) + 1 else 7 fi; eval E[ pick("y") ];', 7],
    ["f(x) = if { s.rval(1) == x } then { s.rval(0) } else # f({x}) fi ;\r\neval E[ f(3.0) ] ;", 3],
  ])("%s is %d", async (query, value) => expect(await valueOf(query)).toBe(value));

  test("a sweep goes from, by, to, with its end included", async () => {
    const report = await run(counter, {
      properties: 'eval parametric(E[ at(t * 10, "x") ], E[ t ], t, 0.1, 0.1, 0.3);',
      samples: 2,
    });
    expect(report.results.map(({ value }) => value)).toEqual([2, 4, 6, 0.1, 0.2, 0.3]);
    expect(report.figures[0].lines.map(({ points }) => points.length)).toEqual([3, 3]);
  });

  test("queries share their runs, which stop at the last point that is open", async () => {
    let steps = 0;
    const counted = numberProcess(
      () => 0,
      () => (steps++, 0),
    );
    await run(counted, {
      properties: 'eval parametric(E[ at(t, "x") ], t, 1, 1, 7); eval E[ at(3, "x") ];',
      samples: 10,
    });
    const repeatabilityCheck = 3 * 32;
    expect(steps - repeatabilityCheck).toBe(70);
  });

  test("sleeping and watching give what looking at every step gives", async () => {
    const walk = numberProcess(
      () => 0,
      (x, random) => x + (random() < 0.5 ? 1 : -1),
    );
    const bounds = fc.array(
      fc.tuple(
        fc.constantFrom("steps", "time"),
        fc.constantFrom(">=", ">"),
        fc.integer({ min: -2, max: 60 }),
        fc.boolean(),
      ),
      { minLength: 1, maxLength: 12 },
    );
    const property = fc.asyncProperty(bounds, async (queries) => {
      const text = (argument) =>
        queries
          .map(
            ([clock, comparison, half, watches], index) => `
          f${index}(t) = if ${watches ? 's.rval("x") > 2 ||' : ""} s.rval("${clock}") ${comparison} t
            then 100 * s.rval("steps") + s.rval("x") else # f${index}(${argument}) fi; eval E[ f${index}(${half / 2}) ];`,
          )
          .join("");
      const [fast, plain] = await Promise.all(
        ["t", "t + 0"].map((argument) => run(walk, { properties: text(argument), samples: 8 })),
      );
      expect(fast.results).toHaveLength(queries.length);
      expect(fast.results).toEqual(plain.results);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test("a recursion that does not end meets a limit, and the other queries go on", async () => {
    const properties =
      "ever() = # ever(); spin() = spin(); eval E[ ever() ]; eval E[ spin() ]; eval E[ 1 / 0 ]; eval E[ 3 ];";
    const { results } = await run(counter, { properties, maxSteps: 500, samples: 5 });
    expect(results.map(({ verdict, value }) => verdict ?? value)).toEqual(["unknown", "unknown", "unknown", 3]);
    expect(results[0].reason).toMatch(/500 steps of the run with seed \d+.*--max-steps/);
    expect(results[1].reason).toMatch(/without a step/);
  });

  test.each([
    ["E[ g(1) ]", /no definition or function 'g'/],
    ["E[ at(1) ]", /takes 2 values/],
    ['E[ "x" + 1 ]', /a string is no number/],
    ['E[ 1 + at(1, "x") ]', /cannot be part of an expression/],
    ['E[ s.rval(s.rval("x")) ]', /must not depend on the run/],
    ['autoBM(E[ at(1, "x") ])', /must not use #/],
    ["parametric(E[ t ], t, 1, 0, 5)", /step above 0/],
    ["parametric(E[ t ], t, 1, 1, 1e9)", /at most 100,000 points/],
    ["f(i) = if s.rval(i) then 1 else # f(i + 1) fi; E[ f(3) ]", /at most 2,000 definitions/],
    [`E[ ${"1 + ".repeat(5000)}1 ]`, /nested/],
  ])("refuses query %# and answers the next", async (query, message) => {
    const { results } = await run(counter, { property: [query, "E[ 2 ]"], samples: 2 });
    expect(results[0].error.message).toMatch(message);
    expect(results[1].value).toBe(2);
  });

  test("a syntax error has its place", async () => {
    const { error } = await run(counter, { properties: "f() = 1;\neval E[ f( ];" });
    expect(error).toMatchObject({ line: 2, column: 12 });
  });

  test("mutated queries are read or refused, and never crash", async () => {
    const text =
      'f(t, o) = if { s.rval(1) >= t } then -s.rval(o) * 2 else # f(t, o) fi;\neval parametric(E[ f(t, "x") ], t, 1, 2, 9);';
    await fuzz(text, 150, (properties) => run(counter, { properties, samples: 1, maxSteps: 100 }));
    expect((await info(file("q.quatex", text))).results.map(({ value }) => value)).toEqual([1, 5, 2]);
  });

  test("every run has a seed of its own", async () => {
    const seeds = new Set();
    const create = () => ({ reset: (seed) => seeds.add(seed), step() {}, observe: generator(1) });
    await run({ name: "seeds", create }, { property: ["E[ 1 ]"], samples: 100_000 });
    expect(seeds.size).toBe(100_000);
  });
});
