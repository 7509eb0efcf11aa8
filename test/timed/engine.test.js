import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { check } from "../../src/entries/node.js";
import { conditions, networks, printCondition, uppaal, xmlOf } from "./random-automata.js";
import { holds, Regions, Valuations } from "./region-oracle.js";

const RUNS = { seed: 7, numRuns: 40 };
const verdictOf = (isTrue) => (isTrue ? "holds" : "violated");

async function results(xml, property, options) {
  const report = await check(xml, { property, ...options });
  expect(report.error).toBeUndefined();
  return report.results;
}

async function expectVerdicts(xml, expected, options) {
  const found = await results(xml, Object.keys(expected), options);
  expect(Object.fromEntries(found.map(({ property, verdict, error }) => [property, verdict ?? error]))).toEqual(
    Object.fromEntries(Object.entries(expected).map(([property, isTrue]) => [property, verdictOf(isTrue)])),
  );
}

const forRandomNetworks = (test) =>
  fc.assert(
    fc.asyncProperty(networks, conditions, conditions, (network, p, q) =>
      test(network, xmlOf(network), p, q, [p, q].map(printCondition)),
    ),
    RUNS,
  );

describe("the zone engine agrees with the region graph", { timeout: 60_000 }, () => {
  it("on E<>, A[] and deadlock", () =>
    forRandomNetworks((network, xml, p, q, [P, Q]) => {
      const regions = new Regions(network);
      const { reachable, initial } = regions;
      return expectVerdicts(xml, {
        [`E<> ${P} && ${Q}`]: reachable.some((state) => holds({ and: [p, q] }, state)),
        [`A[] ${P}`]: reachable.every((state) => holds(p, state)),
        [`E<> deadlock && ${P}`]: reachable.some((state) => holds(p, state) && regions.isDeadlock(state)),
        [`A[] deadlock || ${Q}`]: reachable.every((state) => holds(q, state) || regions.isDeadlock(state)),
        [`E<>[<=2] ${Q}`]: regions
          .within([regions.withOwnClock(initial)], ({ clocks }) => clocks[2] <= 2)
          .some((state) => holds(q, state)),
      });
    }));

  it("on E[], A<> and leads-to, with and without a deadline", () =>
    forRandomNetworks((network, xml, p, q, [P, Q]) => {
      const regions = new Regions(network);
      const premises = regions.reachable.filter((state) => holds(p, state));
      const leadsTo = !regions.canStay(premises, { not: q });
      return expectVerdicts(xml, {
        [`E[] ${P}`]: regions.canStay([regions.initial], p),
        [`A<> ${Q}`]: !regions.canStay([regions.initial], { not: q }),
        [`${P} --> ${Q}`]: leadsTo,
        [`${P} -->[<=2] ${Q}`]:
          leadsTo && !regions.canStayBeyond(premises, { not: q }, 2) && !comesJustTooLate(regions, premises, q),
      });
    }));

  // These reach the top of each lane width. An unused constant of 1 keeps the times from being divided.
  it.each([5, 1365, 2 ** 26])("when all times are %i times as long", (factor) => {
    const stretched = (text) =>
      text.replace(/(\b[xy] (?:&lt;|&gt;|[<>=])=? )(-?\d+)/g, (_, test, time) => test + time * factor);
    const spare = '<template><name>Spare</name><location id="a"><label kind="invariant">1 &gt;= z</label></location>';
    return forRandomNetworks((network, xml, p, q, [P, Q]) => {
      const regions = new Regions(network);
      const premises = regions.reachable.filter((state) => holds(p, state));
      const withSpare = stretched(xml)
        .replace("clock ", "clock z, ")
        .replace("<system>system ", `${spare}<location id="b"/><init ref="b"/></template><system>system Spare, `);
      return expectVerdicts(withSpare, {
        [stretched(`E<> ${P} && ${Q}`)]: premises.some((state) => holds(q, state)),
        [stretched(`E<> deadlock && ${P}`)]: premises.some((state) => regions.isDeadlock(state)),
        [stretched(`${P} --> ${Q}`)]: !regions.canStay(premises, { not: q }),
      });
    });
  });

  it("on runs in which time passes", () =>
    forRandomNetworks(async (network, xml, p, _q, [P]) => {
      const regions = new Regions(network);
      const [{ verdict, findings }] = await results(xml, [`A<> !(${P})`], { zeno: "ignore" });
      if (findings?.[0].code === "time-stops") expect(regions.canStay([regions.initial], p)).toBe(true);
      else expect(verdict).toBe(verdictOf(!regions.canStayAsTimePasses([regions.initial], p)));
    }));

  it("on fair runs, where it gives a verdict", async () => {
    const verdicts = [];
    await forRandomNetworks(async (network, xml, p, q, [P, Q]) => {
      const regions = new Regions(network);
      const starts = [[regions.initial], regions.reachable.filter((state) => holds(p, state))];
      const found = await results(xml, [`A<> ${Q}`, `${P} --> ${Q}`], { fair: true });
      found.forEach(({ verdict }, index) => {
        verdicts.push(verdict);
        expect(["unknown", verdictOf(!regions.canStayFairly(starts[index], { not: q }))]).toContain(verdict);
      });
    });
    expect(verdicts.filter((verdict) => verdict === "unknown").length).toBeLessThan(verdicts.length / 20);
  });

  it("and its witnesses can be followed at their times", () =>
    forRandomNetworks(async (network, xml, p, q, [P, Q]) => {
      for (const { witness } of await results(xml, [`E<> ${P} && !(${Q})`, `E<> ${P} && !(${Q}) && deadlock`])) {
        if (witness)
          expect(new Valuations(network).follow(witness).some((state) => holds(p, state) && !holds(q, state))).toBe(
            true,
          );
      }
    }));

  it("on sup and inf", () =>
    forRandomNetworks(async (network, xml, p, _q, [P]) => {
      const largest = 7;
      const values = new Regions(network, largest).reachable
        .filter((state) => holds(p, state))
        .map(({ clocks }) => clocks[0]);
      const [sup, inf] = await results(xml, [`sup{${P}}: x`, `inf{${P}}: x`]);
      if (values.length === 0) return void expect([sup.verdict, inf.verdict]).toEqual(["violated", "violated"]);
      const capped = ({ value, details }) =>
        Number(value) > largest || (value === largest && details && inf.value === largest)
          ? Infinity
          : [value, !details];
      const told = (value, round) => (value === Infinity ? value : [round(value), Number.isInteger(value)]);
      expect(capped(sup)).toEqual(told(Math.max(...values), Math.ceil));
      expect(capped(inf)).toEqual(told(Math.min(...values), Math.floor));
    }));
});

// The goal may be the first state after the deadline.
function comesJustTooLate(regions, premises, goal) {
  const waiting = regions.within(
    premises.map((state) => regions.withOwnClock(state)),
    { not: goal },
  );
  return waiting.some((state) => regions.delayed(state).some(({ clocks }) => clocks[2] > 2));
}

describe("evidence", () => {
  const routes = uppaal({
    declaration: "clock x;",
    templates: {
      P: {
        locations: [["start"], ["detour"], ["goal"]],
        edges: [
          ["start", "goal", { guard: "x >= 9" }],
          ["start", "detour", { guard: "x > 1 && x < 2", assignment: "x = 0" }],
          ["detour", "goal", { guard: "x == 3" }],
        ],
      },
    },
  });
  const timesOf = async (trace) =>
    (await results(routes, ["E<> P.goal"], { trace }))[0].witness.steps.map(({ time }) => time);

  it("can be the shortest run", async () => expect(await timesOf("shortest")).toEqual([9]));
  it("can be the fastest run, between whole times if need be", async () =>
    expect(await timesOf("fastest")).toEqual([1.5, 4.5]));

  it("is not sought within a bound that holds no time", async () => {
    for (const { error } of await results(routes, ["A<>[<0] P.start", "A<>[<=-1] P.start"]))
      expect(error.message).toBe("no time lies within this bound");
  });

  it("warns of a premise that is never true", async () => {
    const found = await results(routes, [
      "P.goal && x < 3 --> P.start",
      "A[] P.goal && x < 3 imply P.start",
      "A[] P.goal imply x >= 3",
    ]);
    expect(found.map(({ verdict, findings }) => [verdict, findings?.[0].code])).toEqual([
      ["holds", "vacuous"],
      ["holds", "vacuous"],
      ["holds", undefined],
    ]);
  });
});

describe("loops", () => {
  const rework = (guard, assignment, declaration = "") =>
    uppaal({
      declaration: `clock x, total; ${declaration}`,
      templates: {
        P: {
          locations: [["work", "x <= 2"], ["done"]],
          edges: [
            ["work", "work", { guard, assignment }],
            ["work", "done", { guard: "x >= 1" }],
          ],
        },
      },
    });

  it("refute liveness unless runs are fair", async () => {
    await expectVerdicts(rework("x >= 1", "x = 0"), { "A<> P.done": false }, { zeno: "ignore" });
    await expectVerdicts(rework("x >= 1", "x = 0"), { "A<> P.done": true, "A<>[<=100] P.done": false }, { fair: true });
  });

  it.each(["count", "ignore"])("are not left by a step that an earlier delay rules out (zeno %s)", async (zeno) => {
    // The first delay fixes y - x for good, and only a difference of 0 lets the loop end.
    const locations = [["start", "y <= 1"], ["work", "x <= 2 && y <= 2"], ["done"]];
    const edges = [
      ["start", "work", { assignment: "x = 0" }],
      ["work", "work", { guard: "x == 2", assignment: "x = 0" }],
      ["work", "work", { guard: "y == 2", assignment: "y = 0" }],
      ["work", "done", { guard: "x == 1 && y == 1" }],
    ];
    const xml = uppaal({ declaration: "clock x, y;", templates: { P: { locations, edges } } });
    const [{ verdict }] = await results(xml, ["A<> P.done"], { fair: true, zeno });
    expect(["violated", "unknown"]).toContain(verdict);
  });

  it("are not left by a step that each lap may come too late for", async () => {
    const locations = [["work", "x <= 2"], ["review", "", "urgent"], ["done"]];
    const edges = [
      ["work", "review", { guard: "x >= 1" }],
      ["review", "work", { assignment: "x = 0" }],
      ["review", "done", { guard: "x < 2" }],
    ];
    const xml = uppaal({ declaration: "clock x;", templates: { P: { locations, edges } } });
    expect(await results(xml, ["A<> P.done"], { fair: true })).toMatchObject([
      { verdict: "unknown", reason: expect.stringContaining("only at some clock values") },
    ]);
  });

  it("in which no time passes count only if Zeno runs do", async () => {
    await expectVerdicts(rework("", ""), { "A<> P.done": false });
    expect(await results(rework("", ""), ["A<> P.done"], { zeno: "ignore" })).toMatchObject([
      { verdict: "holds", findings: [{ code: "zeno-ignored" }] },
    ]);
  });

  it("make a time unbounded only if they can go on", async () => {
    const worst = async (xml) => (await results(xml, ["sup{P.work}: total"]))[0].value;
    expect(await worst(rework("x >= 1", "x = 0"))).toBe("Infinity");
    expect(await worst(rework("x >= 1 && n < 200", "x = 0, n++", "int n;"))).toBe(402);
  });

  it("do not make narrow lanes overflow", async () => {
    const names = Array.from({ length: 6 }, (_, index) => `c${index}`);
    const locations = [...names.map((name, index) => [`l${index}`, `${name} <= 13`]), ["end"], ["late"]];
    const edges = names.map((name, index) => [
      `l${index}`,
      locations[index + 1][0],
      { guard: `${name} >= 12`, assignment: `${names[index + 1] ?? "z"} = 0` },
    ]);
    const xml = uppaal({ declaration: `clock z, ${names};`, templates: { P: { locations, edges } } });
    expect(await results(xml, ["sup{P.end && z == 0}: c0", "inf{P.end}: c0"])).toMatchObject([
      { value: 78 },
      { value: 72 },
    ]);
  });
});
