import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { example } from "../support/product.js";
import { fuzz } from "../support/fuzz.js";
import { ask, casesOf, compared, covers, file, logOf, run } from "./support.js";

const scel = (text) => file("system.scel", text);
const solo = (knows, process, rest = "") =>
  scel(
    `component C { knows ${knows}; runs ${process}; }\nstart c: C;\nobserve out = sum(that.out, that.out == that.out);\n${rest}`,
  );
const outcome = (model, samples = 1) => ask(model, 'E[ at(60, "out") ]', { samples });

async function activitiesOf(model, component) {
  const [events] = casesOf(await logOf(model, { samples: 1, steps: 60 })).values();
  return events.filter((event) => event.component === component).map(({ activity }) => activity);
}

describe("SCEL", () => {
  test.each([
    ["a store is a set", "a(1)", "put a(1) . get a(1) . (qry a(1) . put out(1) + put out(2))", 2],
    ["qry leaves the tuple", "a(3)", "qry a(?x) . get a(?y) . put out(x * y)", 9],
    ["a binder used twice binds equal values", "a(1, 2), a(4, 4), a(5)", "get a(?x, ?x) . put out(x)", 4],
    ["a tuple needs no name", '(1, "b"), (2, true)', "get (?x, true) . put out(x)", 2],
    ["value and process binders are apart", "a(6), a({ put out(7) })", "get a(?{P}) . P", 7],
    ["a process keeps its variables", "a(6)", "get a(?x) . put b({ put out(x) }) . get b(?{P}) . P", 6],
    ["a choice is resolved by its first action", "a", "(get a . put out(1) | put b) + get none . put out(5)", 1],
    ["parallel processes interleave", "z", "get a(?x) . put out(x) | put a(8)", 8],
  ])("%s", async (_, knows, process, value) => expect((await outcome(solo(knows, process), 20)).value).toBe(value));

  test("each matching tuple and each branch is one equally likely step", async () => {
    const model = solo("a(0), a(1), a(2)", "get a(?x) . put out(x == 0 ? 1 : 0) + put out(1)");
    expect(covers(await outcome(model, 4000), 0.5)).toBe(true);
  });

  const network = (process) =>
    scel(`
      component Peer(n) { publishes n; knows n(n), secret(n), gift(n); }
      component Main { publishes n; knows n(2), gift(50); runs ${process}; }
      start peer[3]: Peer(index);
      start main: Main;
      observe out = sum(that.out, that.out == that.out);`);

  test.each([
    ["put reaches all others that satisfy a predicate", "put out(1) @ (that.n >= this.n)", 2, ["grput"]],
    ["put to nobody still happens", "put out(1) @ (that.n > 9) . put out(5)", 5, ["grput", "lput"]],
    ["arithmetic reads the target's attribute", "put out(1) @ (that.n + 1 == 2)", 1, ["grput"]],
    ["an unpublished attribute compares false", "put out(1) @ (that.secret != 0 || that.secret == 1)", 0, ["grput"]],
    ["get takes from one other", "get gift(?x) @ (that.n == 2) . put out(x)", 2, ["grgetANDgrqry", "lput"]],
    [
      "an id reaches unpublished tuples",
      'qry secret(?x) @ "peer-3" . put out(x) @ "peer-1"',
      3,
      ["ptpgetANDptpqry", "ptpput"],
    ],
    ["put to a missing id blocks", 'put out(1) @ "nobody"', 0, ["deadlock"]],
    [
      "fresh and new make a component",
      "fresh ?id . new id: Peer(9) . get gift(?x) @ id . put out(x)",
      9,
      ["freshn", "newc", "ptpgetANDptpqry", "lput"],
    ],
  ])("%s", async (_, process, value, activities) => {
    expect((await outcome(network(process), 10)).value).toBe(value);
    expect(await activitiesOf(network(process), "main")).toEqual(activities);
  });

  test("each component acts once a round, in a new order, and a stuck one logs deadlock", async () => {
    const model = scel(
      `process P = put a . get a . P; component A { runs P; } component B { runs get a; } start a[2]: A; start b: B;`,
    );
    const [events] = casesOf(await logOf(model, { samples: 1, steps: 300 })).values();
    expect([events[0].activity, events.at(-1).activity]).toEqual(["reset", "noMoreStepsNecessary"]);
    const rounds = Array.from({ length: 100 }, (_, round) =>
      events.slice(1 + 3 * round, 4 + 3 * round).map(({ component }) => component),
    );
    expect(new Set(rounds.map((round) => round.toSorted().join()))).toEqual(new Set(["a-1,a-2,b"]));
    expect(new Set(rounds.map(String)).size).toBe(6);
    expect(events.filter(({ component }) => component === "b").every(({ activity }) => activity === "deadlock")).toBe(
      true,
    );
  });

  test("rules apply within the step, until none does", async () => {
    const model = solo(
      "n(0)",
      "put n(3) . put go",
      "rule go, n(?a), n(?b) when a < b -> down(b, 0); rule down(?n, ?s) when n > 0 -> down(n - 1, s + n); rule down(0, ?s) -> out(s);",
    );
    expect((await ask(model, 'E[ at(2, "out") ]', { samples: 1 })).value).toBe(6);
  });

  test.each([
    ["P", "process P = P;", /a recursion needs an action/],
    ["put a", "rule a -> a;", /more than 1000 calls and rules/],
    ["Q", "", /no process 'Q'/],
    ["put a(x)", "", /'x' is not defined/],
    ['put a(1 + "b")', "", /expected a number/],
    ["get a(random(1, 2))", "", /random cannot be used/],
    ['new "c": C', "", /already is a component/],
  ])("refuses %s with its place", async (process, rest, message) => {
    const { error } = await run(solo("z", process, rest));
    expect(error.message).toMatch(message);
    expect(error.line).toBeGreaterThan(0);
  });

  test("mutated systems run or are refused, and never crash", async () => {
    const text = readFileSync("examples/robots/arena.scel", "utf8")
      .replace(/\/\/.*/g, "")
      .replace(/\s+/g, " ");
    await fuzz(text, 100, async (mutant) => {
      const report = await run(scel(mutant), { samples: 1, steps: 60, timeout: 2 });
      // A fault during a run is told with its seed, whoever is to blame.
      expect(report.error?.message ?? "", mutant).not.toMatch(/Cannot (read|set)|not a function|not iterable|Invalid/);
      return report;
    });
  });

  test("the time limit also ends a single step", async () => {
    const tuples = Array.from({ length: 60 }, (_, index) => `t(${index})`).join();
    const model = solo(tuples, "put go", "rule t(?a), t(?b), t(?c), t(?d), t(?e), t(?f), t(?g), go when a < 0 -> y;");
    expect(await ask(model, 'E[ at(5, "stuck") ]', { timeout: 0.2 })).toMatchObject({ verdict: "unknown" });
  });
});

describe("the reasoner", () => {
  const choice = (domain, request = '"R"') =>
    solo(
      "z",
      `put reasoningRequest(${request}) . (get reasoningResult("none") . put out(-1) + get reasoningResult("done") . put out(-2) + get reasoningResult(?name, ?n) . put out(n))`,
      `reasoner ${domain}`,
    );

  test("it looks past a first action that is less likely to work", async () => {
    const routes = `R(risk) { fluent at = 0;
      action ride(n) when at == 0 -> (n == 1 ? 0.9 : 0.7): at = n;
      action walk when at > 0 -> (at == 1 ? 1 - risk : 1): at = 9;
      program pick n in 1..2: ride(n) . walk; goal at == 9; }`;
    expect((await outcome(choice(routes, '"R", 0.2'))).value).toBe(1);
    expect((await outcome(choice(routes, '"R", 0.3'))).value).toBe(2);
  });

  test("it adds up the outcomes of repeated events", async () => {
    // Two heads in three tosses have the chance 0.5, and the alternative has `sure`.
    const bets = `R(sure) { fluent heads = 0; event toss -> 0.5: heads = heads + 1;
      action bet(n); action buy(n) -> sure: heads = 2;
      program (bet(1) . for i in 1..3: toss) + buy(2); goal heads == 2 || heads == 3; }`;
    expect((await outcome(choice(bets, '"R", 0.49'))).value).toBe(1);
    expect((await outcome(choice(bets, '"R", 0.51'))).value).toBe(2);
    expect(covers(await outcome(choice(bets, '"R", 0.5'), 1000), 1.5)).toBe(true);
  });

  test("it tells no plan from the empty plan", async () => {
    expect((await outcome(choice("R { action a(n) when false; program a(1) + test(false); goal true; }"))).value).toBe(
      -1,
    );
    expect((await outcome(choice("R { program nil; goal true; }"))).value).toBe(-2);
  });

  test("it refuses probabilities above 1, and a search without end", async () => {
    await expect(
      outcome(choice("R { fluent x = 0; action a(n) -> 0.7: x = 1 | 0.7: x = 2; program a(1); goal true; }")),
    ).rejects.toThrow(/more than 1/);
    await expect(outcome(choice("R { action a(n); program for i in 1..9999999: a(i); goal true; }"))).rejects.toThrow(
      /at most 1000000 states/,
    );
  });
});

describe("the robot arena", () => {
  test("informed robots collide less, and less again with eight sensors", async () => {
    const collisions = async (sensors) =>
      (await run(example("robots/arena.scel"), { steps: 5000, samples: 80, const: { sensors } })).results.map(
        ({ interval }) => interval,
      );
    const [[four, normal], [eight]] = [await collisions(4), await collisions(8)];
    expect(four[1]).toBeLessThan(normal[0]);
    expect(eight[1]).toBeLessThan(four[0]);
  });

  test("the log shows the bug, its seed replays it, and the fix removes it", async () => {
    const logs = [];
    for (const name of ["arena-bug", "arena"]) {
      logs.push(
        file(`${name}.csv`, await logOf(example(`robots/${name}.scel`), { steps: 450, samples: 100, seed: 1 })),
      );
    }
    const { edges, findings } = await compared(...logs);
    expect(edges["lput>deadlock"].slice(1)).toEqual([0, "first only"]);
    expect(findings.find(({ code }) => code === "deviating-components").elements).toEqual(["informed"]);
    const [seed] = findings.find(({ code }) => code === "stuck").cases;
    const { figures } = await run(example("robots/arena-bug.scel"), {
      replay: Number(seed),
      steps: 450,
      follow: "informed",
    });
    expect(figures[0].rows.at(-1).at(-1)).toMatch(/waits at get direction.*reasoningResult\("none"\)/);
  });
});
