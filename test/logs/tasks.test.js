import { describe, expect, test } from "vitest";
import { align, check, compare, convert, discover } from "../../src/entries/node.js";
import { answers, example, soundly } from "../support/product.js";
import { csvOf, PAPER_LOG, table, written } from "./support.js";

const modelOf = async (log, options) => (await written((output) => discover(log, { ...options, output }))).text;
/** The chain's answer and the log's own. */
async function bothAnswers(log, property, options) {
  const { error, results } = await check(log, { ...options, property: [property] });
  return error ?? [results[0].value ?? results[0].error, results[0].details?.["in the log"]];
}
const near = (...values) => values.map((value) => expect.closeTo(value, 6));

describe("align", () => {
  test("gives the cost, the fitness, the moves and the deviations", async () => {
    const report = await align(csvOf("abcd", "acd", "acd", "axed"), await modelOf(PAPER_LOG));
    expect(answers(report)).toEqual({
      "final-marking-reachable": "holds",
      cost: 3,
      "fitting-cases": 1,
      fitness: expect.closeTo((1 + 2 * (5 / 6) + 6 / 7) / 4, 9),
    });
    expect(table(report, "Alignments").rows.map((row) => row.at(-1))).toEqual([
      "a, c, [-b], d",
      "a, b, c, d",
      "a, [+x], e, d",
    ]);
    expect(table(report, "Deviations").rows.slice(0, 2)).toEqual([
      ["b", 1, 0, 2],
      ["x", 0, 1, 0],
    ]);
    expect(report.findings).toMatchObject([{ code: "activity-not-in-model" }]);
  });

  test("takes BPMN, and writes every move", async () => {
    const model = await modelOf(PAPER_LOG, { to: "bpmn" });
    const { text, report } = await written((output) => align(csvOf("acbd", "ad"), model, { output }));
    expect(answers(report)).toMatchObject({ cost: 1, "fitting-cases": 1 });
    expect(text).toContain("2,1,2,model,,e,");
  });

  test("says why the final marking cannot be reached, and still has prefix alignments", async () => {
    const log = csvOf("abc", "ac", "abdc");
    const stuck = `<pnml><net id="n" type="ptnet"><page id="g"><place id="i"><initialMarking><text>1</text></initialMarking></place>
      <place id="o"/><transition id="a"/><arc id="1" source="i" target="a"/>
      <arc id="2" source="a" target="o"><inscription><text>2</text></inscription></arc></page></net></pnml>`;
    const [reachable, cost] = (await align(log, stuck)).results;
    expect(reachable).toMatchObject({ verdict: "violated", reason: expect.stringContaining("no firing") });
    expect(cost.verdict).toBe("unknown");
    expect(answers(await align(log, stuck, { replayer: "prefix" })).cost).toBe(6);
  });

  test("leaves a trace that hits the limit undecided", async () => {
    const report = await align(csvOf("aed", "dcbadcba"), await modelOf(PAPER_LOG), { maxStates: 20 });
    expect(answers(report)).toMatchObject({ cost: "unknown", "fitting-cases": 1, fitness: "unknown" });
    const [low, high] = report.results.at(-1).interval;
    const { fitness } = answers(await align(csvOf("aed", "dcbadcba"), await modelOf(PAPER_LOG)));
    expect([low, low <= fitness && fitness <= high && high < 1]).toEqual([0.5, true]);
    expect(table(report, "Alignments").rows[1].at(-1)).toContain("undecided: the limit of 20 states");
  });

  test("runs from the command", () => {
    const { status, stdout } = soundly("align", "examples/loans.csv", "examples/loans.pnml");
    expect([status, stdout]).toEqual([0, expect.stringContaining("[-Approve]")]);
  });
});

describe("the chain of a log", () => {
  test("is the paper's matrix", async () => {
    const { text } = await written((output) => convert(PAPER_LOG, { to: "prism", endless: true, output }));
    expect(text.match(/\[\] .*/g)).toEqual([
      "[] s=1 -> 3/6 : (s'=2) + 2/6 : (s'=3) + 1/6 : (s'=5);",
      "[] s=2 -> 3/5 : (s'=3) + 2/5 : (s'=4);",
      "[] s=3 -> 2/5 : (s'=2) + 3/5 : (s'=4);",
      "[] s=5 -> 1 : (s'=4);",
    ]);
  });

  test.each([
    ['P=? [ F "c" ]', 19 / 30, 5 / 6],
    ['P=? [ X "b" ]', 1 / 2, 1 / 2],
    ['P=? [ F<=2 "d" ]', 17 / 30, 1 / 6],
    ['P=? [ !"b" U "c" ]', 1 / 3, 1 / 3],
    ['P=? [ G !"c" ]', 11 / 30, 1 / 6],
    ['P=? [ F ("b" & F "c") ]', 0.5 * 0.6 + (1 / 3) * 0.4 * 0.6, 1 / 2],
    ['filter(state, P=? [ F "c" ], "b")', 3 / 5, 3 / 5],
    ['filter(state, R{"steps"}=? [ F "d" ], "c")', 35 / 19, 7 / 5],
    ['R{"steps"}=? [ F "d" ]', 17 / 6, 17 / 6],
  ])("answers %s beside the log", async (property, ...expected) => {
    expect(await bothAnswers(PAPER_LOG, property)).toEqual(near(...expected));
  });

  test("starts in each case's first activity, and ends unless it is endless", async () => {
    const log = csvOf("ab", "ab", "bc", "a");
    expect(await bothAnswers(log, 'P=? [ F "c" ]')).toEqual(near(1 / 4, 1 / 4));
    expect(await bothAnswers(log, 'P=? [ F "c" ]', { endless: true })).toEqual(near(1, 1 / 4));
  });

  test("finds an activity however its accents are composed", async () => {
    const log = { name: "log.csv", content: "case,activity\n1,Pru\u0308fen\n" };
    expect(await bothAnswers(log, 'P=? [ F "Pr\u00fcfen" ]')).toEqual([1, 1]);
  });

  test("takes the moves that are asked for from alignments", async () => {
    const log = csvOf(...Array(19).fill("abc"), "ac");
    const skipping = 'P=? [ X "c" ]';
    expect(await bothAnswers(log, skipping, { miner: "inductive" })).toEqual(near(0, 1 / 20));
    expect(await bothAnswers(log, skipping, { miner: "decomposition", replayer: "splitting" })).toEqual(
      near(1 / 20, 1 / 20),
    );
    expect((await bothAnswers(log, 'P=? [ F "tau" ]', { miner: "inductive", noise: 0, moves: "all" }))[0]).toBeCloseTo(
      1 / 20,
    );
  });

  const timed = (costs) => ({
    name: "log.csv",
    content: `case;activity;time;cost\n1;a;2024-01-01;${costs[0]}\n1;b;2024-01-02;2\n2;a;2024-01-01;${costs[1]}\n2;b;2024-01-04;2\n`,
  });

  test("has rewards for time and cost, and rates on request", async () => {
    const log = timed(["1.000,50 €", "3,50 €"]);
    for (const ctmc of [false, true]) {
      expect(await bothAnswers(log, 'R{"time"}=? [ F "end" ]', { ctmc, timeUnit: "hours" })).toEqual(near(48, 48));
      expect(await bothAnswers(log, 'R{"cost"}=? [ F "end" ]', { ctmc })).toEqual(near(504, 504));
    }
    const [chain, own] = await bothAnswers(log, 'P=? [ F<=2 "b" ]', { ctmc: true });
    expect([chain, own]).toEqual([expect.closeTo(1 - Math.exp(-1), 5), 1 / 2]);
  });

  const pairs = (activities, followers) => {
    const rows = Array.from({ length: activities * followers }, (_, id) => {
      const first = id % activities;
      return `${id},a${first}\n${id},a${(first + 1 + Math.floor(id / activities)) % activities}\n`;
    });
    return { name: "log.csv", content: `case,activity\n${rows.join("")}` };
  };
  const converted = (log) => written((output) => convert(log, { to: "prism", output }));

  test("is not written if the ends of its cases make it too large to be read", async () => {
    const { report } = await converted(pairs(1000, 100));
    expect(report.error.message).toMatch(/at most 100,000 branches.*--activity/);
  });

  test("is read back with thousands of start activities", async () => {
    const { text } = await converted(pairs(4000, 1));
    const { results } = await check({ name: "chain.pm", content: text }, { property: ['P=? [ X "a7" ]'] });
    expect(results[0].value).toBeCloseTo(1 / 8000, 12);
  });

  test("does not guess what a cost or a time means", async () => {
    expect((await check(timed(["1.500", "2"]))).warnings[0].message).toContain("decimals or thousands");
    expect((await bothAnswers(PAPER_LOG, 'P=? [ F "c" ]', { ctmc: true })).message).toContain("timestamps");
  });
});

describe("an outcome", () => {
  const cases = { 1: "s1 o2 r4", 2: "s1 o2 w3 o6 r8", 3: "s1 o2 p3", 4: "s1 r2" };
  const rows = Object.entries(cases).flatMap(([id, events]) =>
    events.split(" ").map(([activity, day]) => `${id},${activity},2024-01-0${day},10\n`),
  );
  const log = { name: "log.csv", content: `case,activity,date,cost\n${rows.join("")}` };
  const asked = async (options) => {
    const { error, results } = await check(log, options);
    return error?.message ?? results.map(({ property, value, details }) => [property, value, details?.["in the log"]]);
  };

  // An offer that is rejected lasts 2 days. A quarter of all come back after 1 + 3: a third of a return to each run.
  test.each([false, true])("has a chance, and means over the runs that reach it (ctmc: %s)", async (ctmc) => {
    expect(await asked({ after: "o", outcome: ["r"], ctmc })).toEqual([
      ['chance of "r" after "o"', ...near(2 / 3, 2 / 3)],
      ['mean steps to "r" after "o"', ...near(5 / 3, 2)],
      ['mean time to "r" after "o"', ...near(10 / 3, 4)],
      ['mean cost to "r" after "o"', ...near(50 / 3, 20)],
    ]);
  });

  test("counts from the start by default, and has no means if it never comes", async () => {
    expect((await asked({ outcome: ["r"] })).slice(0, 2)).toEqual([
      ['chance of "r"', ...near(3 / 4, 3 / 4)],
      ['mean steps to "r"', ...near(1 / 3 + (2 / 3) * (8 / 3), 7 / 3)],
    ]);
    expect(await asked({ after: "p", outcome: ["r"] })).toEqual([['chance of "r" after "p"', 0, 0]]);
  });

  test("takes as long as the steps that lead to it, and not as those that lead elsewhere", async () => {
    const content = "case,activity,date\n1,o,2024-01-01\n1,p,2024-01-02\n2,o,2024-01-01\n2,r,2024-01-31\n";
    const { results } = await check({ name: "log.csv", content }, { outcome: ["p", "r"] });
    expect(results.filter(({ details }) => details.unit === "days").map(({ value }) => value)).toEqual([1, 30]);
  });

  test("sets refunds against costs", async () => {
    const refunded = { ...log, content: log.content.replace(/(,w,.*),10/, "$1,-10") };
    const { results } = await check(refunded, { after: "o", outcome: ["r"] });
    expect(results.map(({ value }) => value)).toEqual(near(2 / 3, 5 / 3, 10 / 3, 10));
  });

  test("is refused for a model", async () => {
    const { error } = await check(example("approval.pm"), { outcome: ["paid"] });
    expect(error.message).toBe("--outcome is for an event log, and this file is a model");
  });

  test.each([
    [{ after: "o" }, "needs --outcome"],
    [{ outcome: ["r"], noise: 0.1 }, "--noise needs --miner or --replayer"],
    [{ outcome: ["r"], miner: "alpha", andThreshold: 0.1 }, "--and-threshold needs --miner heuristics"],
    [{ outcome: ["W"] }, 'did you mean "w"?'],
    [{ outcome: ["x"] }, 'no label "x"'],
    [{ after: "o", outcome: ["o"] }, "recurs"],
  ])("is refused for %j", async (options, message) => expect(await asked(options)).toContain(message));
});

describe("compare", () => {
  const options = { property: ['P=? [ F "c" ]', 'P>=0.5 [ F "c" ]'], seed: 1, width: 0.02 };

  test("fills the paper's tables, the same on any number of threads", async () => {
    const [alone, shared] = [
      await compare(PAPER_LOG, { ...options, threads: 1 }),
      await compare(PAPER_LOG, { ...options, threads: 2 }),
    ];
    expect(shared.figures).toEqual(alone.figures);
    expect(table(alone, "Transitions").rows.flatMap((row) => row.slice(1))).toEqual(Array(32).fill(10));
    const [estimate, test] = alone.results;
    expect(estimate.interval[0] < 19 / 30 && 19 / 30 < estimate.interval[1]).toBe(true);
    expect(test.verdict).toBe("holds");
    expect(table(alone, "Paths to decide").rows[0][1]).toBe(test.details.paths);
    expect(table(alone, "Ranking").rows.at(-1).slice(1, 5)).toEqual([
      "transition-system",
      0.2,
      1,
      expect.closeTo(7 / 9, 9),
    ]);
  });

  test("measures the distance by the probability under a filter, not by its verdict", async () => {
    const property = ['filter(state, P>=0.4 [ F "b" ], "a")'];
    const report = await compare(csvOf("ab", "ac"), {
      property,
      miners: ["alpha"],
      replayers: ["lp"],
      threads: 1,
      seed: 1,
    });
    expect(table(report, "Ranking").rows[0][2]).toBe(0);
  });

  test("ranks by the distance from the log, and says why a cell is empty", async () => {
    const axes = { miners: ["alpha", "inductive", "decomposition"], replayers: ["dijkstra"], threads: 1, seed: 1 };
    const report = await compare(csvOf(...Array(19).fill("abc"), "ac"), { ...axes, miners: axes.miners.slice(1) });
    expect(table(report, "Ranking").rows.map((row) => row[1])).toEqual(["decomposition", "inductive"]);
    expect(table(report, "States").rows.map(([miner]) => miner)).toEqual(["decomposition", "inductive"]);
    const limited = await compare(example("loans.csv"), { ...axes, maxStates: 3 });
    expect(table(limited, "Empty cells").rows.at(-1)[2]).toContain("limit of 3 states");
  });
});

test("events without a cost are counted in an assumption", async () => {
  const content = "case,activity,cost\n1,a,4\n1,b,\n2,a,6\n2,b,n/a\n";
  const report = await check({ name: "log.csv", content }, { property: ['R{"cost"}=? [ F "b" ]'] });
  expect(report.results[0].value).toBeCloseTo(5);
  expect(report.assumptions).toContain("a missing cost is 0, for 2 events");
});
