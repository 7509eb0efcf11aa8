import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diff, statusOf } from "../../build/node.js";
import { fisherTail, holm } from "../../src/engines/simulation/diff/significance.js";
import { example, scratchFolder, soundly } from "../support/product.js";
import { fuzz } from "../support/fuzz.js";
import { compared, csvOf, file, generator, logOf, times } from "./support.js";

const withCode = (findings, code) => findings.filter((finding) => finding.code === code);

describe("log against log", () => {
  test("edges and counts are those of a plain count, however rare", async () => {
    const trace = fc.array(fc.constantFrom("a", "b", "__proto__", "d"), { minLength: 1, maxLength: 6 });
    const log = fc.array(trace, { minLength: 1, maxLength: 8 });
    const property = fc.asyncProperty(log, log, async (...logs) => {
      const expected = {};
      logs.forEach((traces, side) => {
        for (const events of traces.map((each) => ["(start)", ...each, "(end)"])) {
          events.slice(1).forEach((to, from) => (expected[`${events[from]}>${to}`] ??= [0, 0])[side]++);
        }
      });
      const { edges, verdict } = await compared(...logs.map((traces) => csvOf(traces.map((each) => each.join(" ")))));
      expect(Object.fromEntries(Object.entries(edges).map(([key, row]) => [key, row.slice(0, 2)]))).toEqual(expected);
      expect(verdict).toBe(Object.values(expected).flat().includes(0) ? "violated" : "holds");
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("a difference names its cases, and is drawn by side", async () => {
    const { findings, report } = await compared(
      csvOf([...times(500, "a b c"), "a c"]),
      csvOf([...times(400, "a b c"), ...times(100, "a b b c")]),
    );
    expect(withCode(findings, "removed")).toMatchObject([
      { cases: ["c500"], message: expect.stringMatching(/may never have sampled/) },
    ]);
    expect(withCode(findings, "added")[0].message).toMatch(/too frequent/);
    const only = report.figures.find(({ title }) => title === "Differences");
    expect(only.edges.map(({ from, to, emphasis }) => `${from}${to} ${emphasis}`).sort()).toEqual([
      "ac removed",
      "bb added",
      "bc changed",
    ]);
  });

  test("stuck runs are flagged unasked, but make no difference between a log and itself", async () => {
    const log = () =>
      csvOf(
        ["reset:S go:T deadlock:T", "reset:S win:Complete deadlock:Complete", "reset:S go:T noMoreStepsNecessary:T"],
        "state",
      );
    const { report, findings, edges } = await compared(log(), log());
    expect(statusOf(report)).toBe(0);
    expect(withCode(findings, "stuck")[0]).toMatchObject({ cases: ["c0"], elements: ["T"] });
    expect(edges).not.toHaveProperty(["go [T]>(end)"]);
    expect(edges).toHaveProperty(["win [Complete]>(end)"]);
  });

  test("only the components that deviate are shown, and waiting is not being stuck", async () => {
    const first = csvOf(["reset:NONE a:p deadlock:q b:p a:q b:q", "reset:NONE a:q a:p b:q b:p"], "SCid");
    const second = csvOf(["reset:NONE a:q b:q a:p b:p"], "SCid");
    const { report, findings } = await compared(first, second);
    expect(report.figures.map(({ title }) => title).filter((title) => title.startsWith("Component"))).toEqual([
      "Component q",
    ]);
    expect(withCode(findings, "stuck")).toEqual([]);
  });

  test("an activity that is called reset is no marker", async () => {
    const { edges } = await compared(csvOf(["reset a", "a"]), csvOf(["a"]));
    expect(edges["reset>a"]).toEqual([1, 0, "first only"]);
  });

  test("a change in probability is found", async () => {
    const log = (approved) => csvOf([...times(approved, "ask yes"), ...times(400 - approved, "ask no")]);
    expect(withCode((await compared(log(200), log(280))).findings, "changed-probability")[0].message).toMatch(
      /from 50% to 70%/,
    );
    expect((await compared(log(200), log(215))).verdict).toBe("holds");
  });

  test("events that depend on their case raise no false alarms", async () => {
    const random = generator(5);
    const trace = () => {
      const bias = random() < 0.5 ? 0.1 : 0.9;
      return `${Array.from({ length: 30 }, () => (random() < bias ? "t x" : "t y")).join(" ")} t`;
    };
    let alarms = 0;
    for (let round = 0; round < 30; round++) {
      const { verdict } = await compared(...[0, 1].map(() => csvOf(Array.from({ length: 20 }, trace))), {
        confidence: 0.9,
      });
      alarms += verdict === "violated";
    }
    expect(alarms).toBeLessThanOrEqual(5);
  });

  test("Fisher's test and Holm's adjustment give their known values", () => {
    expect(fisherTail(3, 4, 1, 4)).toBeCloseTo(17 / 70, 12);
    expect(fisherTail(2, 100, 0, 100)).toBeCloseTo((100 * 99) / (200 * 199), 12);
    expect(fisherTail(5, 5, 5, 5)).toBe(1);
    expect(holm([0.04, 0.01, 0.03])).toEqual([0.06, 0.03, 0.06]);
  });
});

describe("log against a reference graph", () => {
  const text = `digraph { subgraph s { Idle; Busy; Done }
    Idle -> Busy [label="try,1"]; Idle -> Done [label="quit,1"]; Busy -> Done [label="win,1000"]; Busy -> Idle [label="undo,0.001"] }`;
  const graph = file("g.dot", text);
  const log = () =>
    csvOf(
      [...times(50, "reset:Idle tryAction:Busy win:Done deadlock:Done"), "reset:Idle tryAction:Busy deadlock:Busy"],
      "state",
    );

  test("it tells blocked, never sampled and impossible apart, in either order", async () => {
    for (const pair of [
      [log(), graph],
      [graph, log()],
    ]) {
      const { findings, edges } = await compared(...pair);
      expect(edges["Idle>tryAction>Busy"]).toEqual([51, "common"]);
      expect(findings.map(({ code, elements }) => `${code} ${elements}`).sort()).toEqual([
        "blocked Done,Idle",
        "impossible deadlock,Busy",
        "never-sampled Idle,Busy",
        "stuck Busy",
      ]);
    }
  });

  test("a log without states is compared by successive actions", async () => {
    const { edges } = await compared(csvOf(["try undo quit", "try win", "win"]), graph);
    expect(
      Object.keys(edges)
        .filter((key) => edges[key][1] !== "common")
        .sort(),
    ).toEqual(["(start)>quit", "(start)>win", "undo>try"]);
  });

  test("a graph of activities needs no start or end", async () => {
    expect((await compared(csvOf(["a b", "b"]), file("g.gv", 'digraph { n [label="a"]; n -> b }'))).verdict).toBe(
      "holds",
    );
  });

  test("a broken graph is refused with its line, and mutants never crash", async () => {
    expect((await diff(log(), file("g.dot", "digraph {\n a -> ;\n}"))).error).toMatchObject({ line: 2 });
    expect((await diff(log(), file("g.dot", "// old Mac\rdigraph {\r a -> ;\r}"))).error).toMatchObject({ line: 3 });
    await fuzz(text, 15, (mutant) => diff(log(), file("g.dot", mutant)));
  });

  test("a graph that would overwhelm Graphviz is refused", async () => {
    const group = (name) => `{${Array.from({ length: 400 }, (_, index) => name + index).join(" ")}}`;
    const refusal = async (body) => (await diff(log(), file("g.dot", `digraph { ${body} }`))).error.message;
    expect(await refusal(`${group("a")} -> ${group("b")}`)).toMatch(/at most 100,000 edges/);
    expect(await refusal(`${"{".repeat(20_000)} a -> b ${"}".repeat(20_000)}`)).toMatch(/nested too deeply/);
  });
});

describe("log against a model", () => {
  test.each(["claim.yawl", "order.yawl", "loan.pnml", "shipping.bpmn", "robots/arena.scel"])(
    "%s allows its own runs",
    async (name) => {
      const log = file("runs.xes", await logOf(example(name), { samples: 100, steps: 150, logFormat: "xes" }));
      const { report } = await compared(log, example(name), { seed: 5 });
      expect(statusOf(report)).toBe(0);
      expect(report.results.find(({ property }) => property === "common-edges").value).toBeGreaterThan(3);
    },
  );

  const chain = (high) =>
    file("m.pm", `dtmc module m x : [0..${high}]; [up] x<${high} -> (x'=x+1); [rare] x=1 -> (x'=0); endmodule`);

  test("the model's edges are exact", async () => {
    const { findings } = await compared(csvOf(["up up deadlock", "rare up up deadlock"]), chain(2));
    expect(findings.filter(({ code }) => code !== "stuck").map(({ code, elements }) => `${code} ${elements}`)).toEqual([
      "impossible rare,(start)",
      "never-sampled rare,up",
    ]);
  });

  const coin = (chance) =>
    file(
      "m.pm",
      `dtmc module m x : [0..3]; [toss] x=0 -> ${chance}:(x'=1) + 1-${chance}:(x'=2); [heads] x=1 -> (x'=3); [tails] x=2 -> (x'=3); endmodule`,
    );

  test.each([
    [0.001, 200, "holds", "never-sampled"],
    [0.5, 2, "holds", "never-sampled"],
    [0.5, 200, "violated", "blocked"],
  ])("an edge of chance %s that %s cases lack: %s", async (chance, cases, ...expected) => {
    const { verdict, findings } = await compared(csvOf(times(cases, "toss tails deadlock")), coin(chance));
    expect([verdict, findings[0].code]).toEqual(expected);
  });

  test("a rare edge that the runs of a SCEL system lack proves nothing", async () => {
    const system = file("s.scel", "component C { runs put a(1); } start c: C;");
    const log = csvOf([...times(99, "lput"), "lput lput"]);
    expect((await compared(log, system, { seed: 1 })).verdict).toBe("unknown");
  });

  test("nothing is called impossible unless the whole model was searched", async () => {
    const { findings, verdict } = await compared(csvOf(["up up rare up rare rare noMoreStepsNecessary"]), chain(2e9), {
      memory: 4,
    });
    expect(findings.map(({ code }) => code)).toEqual(["unsettled"]);
    expect(verdict).toBe("unknown");
  });
});

test("the command exits by the verdict, and draws", () => {
  const folder = scratchFolder();
  const [first, second, drawing] = ["a.csv", "b.xes", "d.dot"].map((name) => join(folder, name));
  soundly("simulate", "examples/claim.yawl", "--seed", "1", "--log", first);
  soundly("simulate", "examples/order.yawl", "--seed", "1", "--log", second);
  expect(soundly("diff", first, first).status).toBe(0);
  expect(soundly("diff", first, second, "-o", drawing, "--only-differences").status).toBe(1);
  expect(readFileSync(drawing, "utf8")).toMatch(/dashed/);
  soundly("diff", first, second, "-o", join(folder, "drawing"), "--to", "dot");
  expect(readFileSync(join(folder, "drawing"), "utf8")).toMatch(/^digraph/);
});
