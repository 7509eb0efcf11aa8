import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { check, convert, renderText } from "../../src/entries/node.js";
import { spanInWords } from "../../src/languages/bpmn/timed/labels.js";
import { diagrams } from "../bpmn/random-diagrams.js";
import { bpmn, xmlOf } from "../bpmn/sketch.js";
import { answers, example } from "../support/product.js";
import { ask, converted } from "./support.js";

const TIMES = ["best-time", "worst-time"];
const EXPORTS = ["ddlotos", "uppaal", "tchecker"];
const lasting = (...duration) => ({ duration });
const pizza = example("timed/pizza.bpmn").content.toString();
const withTimer = (definition) =>
  pizza.replace("<timerEventDefinition />", `<timerEventDefinition>${definition}</timerEventDefinition>`);
const rowOf = ({ figures }, element) =>
  figures
    .find(({ title }) => title === "Times")
    .rows.find(([name]) => name === element)
    .slice(2);

describe("times", () => {
  it.each([
    ["Wait 5 Min.", 300],
    ["nach 5 Minuten", 300],
    ["2 minute wait", 120],
    ["Every 5 min. w/o pickup", 300],
    ["14 days deadline", 1_209_600],
    ["1,5 Stunden", 5400],
    ["Timeout (7 days)", 604_800],
    ["Send a reminder after two days", 172_800],
    ["Frist von 2 Tagen abgelaufen", 172_800],
    ["Wait 5 minutes for pickup", 300],
    ["one week", 604_800],
    ["1 hour 30 min", 5400],
    ["2-3 days", 172_800, 259_200],
  ])("are read from the label %s", (label, least, most = least) => expect(spanInWords(label)).toEqual({ least, most }));

  it.each([
    "X Tage",
    "daily",
    "3 months",
    "6 m",
    "5 business days",
    "at 10 h",
    "2 days before departure",
    "half an hour",
    "5 min, then 2 days",
    "once a day",
    "twenty-one days",
    "seventy two hours",
    "two or three days",
    "between 2 and 3 days",
    "1 000 hours",
    "1h30",
    "3 x 5 min",
    "a second reminder",
    "3D print",
    "more than 2 days",
    "> 30 sec",
    "ca. 5 min",
    "frühestens nach 5 Tagen",
    "until 18h",
    "2 days in advance",
    "24h vorher",
    "5 days after invoice date",
    "5 days (working)",
    "T-2 days",
    "2 jours et 3 h",
    "5 minutes avant le départ",
    "5 min antes",
    "Working days: 5 days",
    "2 days w/o weekend",
    "every Monday for 2 hours",
  ])("are not guessed from %s", (label) => expect(spanInWords(label)).toBeUndefined());

  it("come from an option, else an ISO value, else the label", async () => {
    const iso = withTimer("<timeDuration>PT1H30M</timeDuration>");
    expect(rowOf(await check(pizza), "60 minutes")).toEqual(["60", "label"]);
    expect(rowOf(await check(iso), "60 minutes")).toEqual(["90", "ISO value"]);
    expect((await check(iso)).warnings).toMatchObject([
      { element: "timeout", message: expect.stringContaining("contradicts") },
    ]);
    expect(rowOf(await check(iso, lasting("timeout=2h")), "60 minutes")).toEqual(["120", "option"]);
    expect(rowOf(await check(withTimer("<timeDuration>P10M</timeDuration>")), "60 minutes")).toEqual([
      "any",
      "unknown",
    ]);
  });

  it("are refused where they would be ignored, and unknown in an ad-hoc sub-process", async () => {
    const { content } = bpmn("start s > sub p > end e", "p: task a", "p: task b");
    const stated = content.replace("<subProcess ", '<subProcess xmlns:x="urn:soundly" x:duration="5min" ');
    expect((await check(stated)).error).toMatchObject({ element: "p" });
    const adHoc = content.replaceAll("subProcess", "adHocSubProcess");
    expect(await ask(adHoc, TIMES, lasting("*=2min"))).toEqual(["unknown", "unknown"]);
  });

  it("come from BPSim, where it gives bounds", async () => {
    const element = (id, value) =>
      `<s:ElementParameters elementRef="${id}"><s:TimeParameters><s:ProcessingTime>${value}</s:ProcessingTime></s:TimeParameters></s:ElementParameters>`;
    const values = {
      bake: '<s:UniformDistribution min="1" max="2" timeUnit="hour"/>',
      pay: '<s:DurationParameter value="PT3M" validFor="day"/><s:NumericParameter value="7" validFor="night"/>',
      eat: '<s:NormalDistribution mean="9" standardDeviation="1"/>',
    };
    const data = `<relationship type="BPSimData"><extensionElements><s:BPSimData xmlns:s="http://www.bpsim.org/schemas/1.0"><s:Scenario>${Object.entries(
      values,
    )
      .map((each) => element(...each))
      .join("")}</s:Scenario></s:BPSimData></extensionElements></relationship>`;
    const report = await check(
      pizza.replace(/ soundly:duration="[^"]*"/g, "").replace("</definitions>", `${data}</definitions>`),
    );
    expect(["Bake", "Pay", "Eat"].map((name) => rowOf(report, name))).toEqual([
      ["60 to 120", "BPSim"],
      ["3 to 7", "BPSim"],
      ["any", "unknown"],
    ]);
  });
});

describe("a plain check", () => {
  it("adds nothing for a diagram without times", async () => {
    expect(Object.keys(answers(await check(bpmn("start s > task a > end e"))))).not.toContain("best-time");
  });

  it("gives the best and worst time, and finds timers that never fire or always win", async () => {
    const codes = async (bake) =>
      (await check(pizza, lasting(`Bake=${bake}`))).results.flatMap(({ findings = [], advice }) =>
        findings.map(({ code }) => [code, advice]),
      );
    expect(answers(await check(pizza))).toMatchObject({
      "best-time": 54,
      "worst-time": 92,
      "timers-can-fire": "holds",
      "timers-can-lose": "holds",
    });
    expect(await codes("10min")).toContainEqual(["timer-never-fires", true]);
    expect(await codes("2h")).toContainEqual(["timer-always-wins", true]);
  });

  it("leaves out what an unbounded diagram does not allow, while a formula falls back on the untimed check", async () => {
    const pump = bpmn("start s > xor m > task a > and f > m", "f > task b > end e", "task never > end lost");
    const { results, warnings } = await check(pump, lasting("a=1min", "b=5min"));
    expect(results.filter(({ property, verdict }) => TIMES.includes(property) && verdict === "unknown")).toEqual([]);
    expect(warnings.map(({ message }) => message).join()).toContain("left out");
    expect(await ask(pump, "E<> b > 9")).toBe("holds");
  });
});

describe("elements", () => {
  it.each([
    ["parallel tasks", ["start s > and f > task a > and j > end e", "f > task b > j"], [3, 5]],
    ["an inclusive block", ["start s > or f > task a > or j > end e", "f > task b > j"], [2, 5]],
    ["a loop", ["start s > xor m > task a > xor x > task b > end e", "x > m"], [5, "Infinity"]],
    ["a task that runs three times", ["start s > task a loop=3 > task b > end e"], [9, 19]],
    [
      "a task that also waits for a message",
      ["start s > task b > end e", "Q: start t > task a > end u", "u ~ b"],
      [3, 5],
    ],
    [
      "a boundary timer",
      ["start s > task a > end e", "boundary t on=timer at=a > task b > end late"],
      [2, 7],
      "t=3min",
    ],
    [
      "a race with a branch that awaits no event",
      ["start s > race r > task a > end e", "r > catch t on=timer > task b > end late"],
      [2, 11],
      "t=6min",
    ],
    ["a sub-process", ["start s > sub p > end e", "p: start i > task a > task b > end o"], [5, 9]],
    ["a called process", ["start s > call c calls=Q > task b > end e", "Q: start i > task a > end o"], [5, 9]],
    [
      "two instances of a sub-process",
      ["start s > sub p instances=2 > end e", "p: start i > task a > task b > end o"],
      [5, 9],
    ],
    [
      "a timer on a sub-process",
      ["start s > sub p > end e", "p: start i > task a > task b > end o", "boundary t on=timer at=p > end late"],
      [5, 7],
      "t=7min",
    ],
  ])("time %s", async (_, lines, expected, ...more) => {
    expect(await ask(bpmn(...lines), TIMES, lasting("a=2..5min", "b=3..4min", ...more))).toEqual(expected);
  });

  it("in a sub-process start at once, also if nothing comes from outside", async () => {
    const nested = bpmn("start s > sub p > end e", "p: start i > task a > end o");
    for (const environment of ["open", "closed"])
      expect(await ask(nested, "A<>[<=5] ended", { ...lasting("a=2..5min"), environment })).toBe("holds");
  });

  it("in a long sequence do not exhaust the stack", async () => {
    const chain = Array.from({ length: 1500 }, (_, index) => `xor g${index}`).join(" > ");
    expect(await ask(bpmn(`start s > ${chain} > task a > end e`), "worst-time", lasting("a=3min"))).toBe(3);
  });

  it("repeat a cycle that does not interrupt", async () => {
    const { content } = bpmn("start s > task a > end e", "boundary t on=timer at=a > task b > end reminded");
    const cycle = (text) =>
      content
        .replace("<boundaryEvent ", '<boundaryEvent cancelActivity="false" ')
        .replace(
          /<timerEventDefinition[^>]*>(<\/timerEventDefinition>)?/,
          `<timerEventDefinition><timeCycle>${text}</timeCycle></timerEventDefinition>`,
        );
    const last = (text) => ask(cycle(text), "sup{b}: time", lasting("a=35min", "b=1min"));
    expect([await last("R/PT10M"), await last("R2/PT10M")]).toEqual([31, 21]);
  });

  it("say where the tokens are when a deadline passes, for each formula", async () => {
    const report = await check(example("timed/pizza.bpmn"), { property: ["A<>[<=10min] ended", "A<>[<=16min] ended"] });
    expect(report.results[0].findings[0].message).toMatch(/, at .*the task 'Bake'/);
    expect(renderText(report).match(/deadline-missed/g)).toHaveLength(2);
  });

  it("in parallel meet a deadline without a search of all their orders", async () => {
    const branches = ["a", "b", "c", "d"].map((name) => `split > task ${name}1 > task ${name}2 > task ${name}3 > join`);
    const diagram = bpmn("start s > and split", "and join > end e", ...branches);
    const options = { ...lasting("*=2..9min", "a1=1..7min", "b2=3..4min"), property: ["A<>[<=27min] ended"] };
    const { results, effort } = await check(diagram, options);
    expect(results[0].verdict).toBe("holds");
    expect(effort[0].states).toBeLessThan(10_000);
    expect(await ask(diagram, "A<>[<27min] ended", lasting(...options.duration))).toBe("violated");
  });

  it("are named in verdicts, and formulas take units", async () => {
    expect(
      await ask(pizza, ["Order -->[<=1.5h] ended", "Order -->[<=5399s] ended", 'E<> "Pizza arrives" and time > 1 h']),
    ).toEqual(["holds", "violated", "holds"]);
    const [{ findings }] = (await check(pizza, { property: ["A[] not Ask"] })).results;
    expect(findings[0].witness.steps.at(-1)).toMatchObject({
      label: "Ask",
      element: "ask",
      time: 64,
      tokens: { ask: 1 },
    });
  });
});

it("an inclusive block of ten branches is translated", async () => {
  const branches = Array.from({ length: 10 }, (_, index) => `f > task t${index} > j`);
  const text = await converted(bpmn("start s > or f", "or j > end e", ...branches), "ddlotos", lasting("t9=2min"));
  expect(text.match(/\bt9\?/g)).toHaveLength(1);
});

describe("several tokens in one activity", { timeout: 60_000 }, () => {
  it("run as they would in a copy of the task each", () => {
    const span = fc
      .tuple(fc.integer({ min: 1, max: 6 }), fc.nat(3))
      .map(([least, more]) => `${least}..${least + more}min`);
    const branches = ["a", "b", "c"];
    const drawn = (after) => bpmn("start s > and f", ...branches.map((id) => `f > task ${id} > ${after(id)}`));
    const shared = drawn((id) => (id === "a" ? "task t > end e" : "t"));
    const copied = drawn((id) => `task t${id} > end e${id}`);
    const formulas = (t) => [
      ...TIMES,
      `sup: ${t}`,
      `inf{${t} > 1}: time`,
      `sup{${t} == 2}: time`,
      `${t} > 1 -->[<=3] ${t} < 2`,
    ];
    return fc.assert(
      fc.asyncProperty(fc.tuple(span, span, span, span), async ([own, ...others]) => {
        const options = lasting(`*=${own}`, ...branches.map((id, index) => `${id}=${others[index]}`));
        expect(await ask(shared, formulas("t"), options)).toEqual(
          await ask(copied, formulas("(ta + tb + tc)"), options),
        );
      }),
      { seed: 5, numRuns: 6 },
    );
  });

  it("are followed up to --capacity", async () => {
    const reminders = bpmn(
      "start s > task a > end e",
      "boundary t on=timer at=a keeps label=Every_2_days > task b > end f",
    );
    const options = { ...lasting("a=1..12d", "b=9d"), property: ["sup: b", "worst-time"] };
    expect((await check(reminders, options)).results[0].reason).toContain("more than 4 runs at once");
    expect(Object.values(answers(await check(reminders, { ...options, capacity: 5 })))).toEqual([5, 21]);
  });

  const twice = ["start s > throw m on=message > task w > end n on=message", "m ~ x", "n ~ x"];
  it.each([
    ["a sub-process", ["start s > and f > sub x > end e", "x: start u > task a > task b > end v", "f > task w > x"]],
    ["a task that repeats", ["start s > and f > task x loop=2 > end e", "f > task w > x"]],
    ["a timer", ["start s > and f > xor x > catch t on=timer label=4_min > end e", "f > task w > x"]],
    [
      "an event sub-process",
      [
        ...twice,
        "Q: start q > task c loop=3 > end u",
        "Q: handler h",
        "h: start x on=message keeps > task a > task b > end e",
      ],
    ],
    [
      "a pool with a timer of its own",
      [
        ...twice,
        "Q: start x on=message > task a > task b > end u",
        "Q: handler h",
        "h: start t on=timer keeps label=5_min > end e",
      ],
    ],
  ])("get no time in %s, nor in an export, where one run would disturb the other", async (_, lines) => {
    const [diagram, options] = [bpmn(...lines), lasting("*=2min", "w=3min")];
    const refusal = [{ verdict: "unknown", reason: expect.stringMatching(/two \w+ .*at once/) }];
    expect((await check(diagram, { ...options, property: ["inf{e}: time"] })).results).toMatchObject(refusal);
    for (const to of EXPORTS) {
      let text = "";
      const { results } = await convert(diagram, { ...options, to, output: (piece) => (text += piece) });
      expect(text ? (await check(text, { property: ["inf{e}: time"] })).results : results).toMatchObject(refusal);
    }
  });

  it.each(["uppaal", "tchecker"])("are not exported to %s with one clock between them", async (to) => {
    const diagram = bpmn("start s > and f > task t > end e", "f > task w > t");
    const exported = (w) => convert(diagram, { ...lasting("t=5min", `w=${w}`), to, output() {} });
    expect((await exported("3min")).results[0].reason).toContain("the task 't' can have more than 1 run at once");
    expect((await exported("6min")).results).toEqual([]);
  });
});

describe("an export", () => {
  it.each(EXPORTS)("to %s gives no copy of a task the name of them all", async (to) => {
    const diagram = bpmn("start s > call c calls=Q > call d calls=Q > end e", "Q: start i > task a > end o");
    const text = await converted(diagram, to, lasting("a=2min"));
    expect(await ask(text, ["sup{a_1}: time", "sup{a_2}: time", "sup{a}: time"])).toEqual([
      2,
      4,
      expect.stringContaining("'a'"),
    ]);
  });

  it("says what it could not show, and that Zeno runs count in it", async () => {
    const pump = bpmn("start s > xor m > task a > and f > m", "f > and j > end e", "task never > j");
    const { warnings, assumptions } = await convert(pump, {
      ...lasting("a=1min", "never=1min"),
      to: "uppaal",
      output() {},
    });
    expect(warnings.at(-1).message).toContain("the export is true only while");
    expect(assumptions.at(-1)).toContain("--zeno ignore");
  });
});

describe("messages and signals", () => {
  it.each(["eager", "lazy"])("arrive in order with time too, if steps are %s", async (urgency) => {
    const reading = (order) =>
      bpmn(
        "start s > throw a on=message > throw b on=message > throw c on=message > end e",
        `Q: start q > task w > ${[...order].map((id) => `catch r${id} on=message`).join(" > ")} > end u`,
        ..."abc".split("").map((id) => `${id} ~ r${id}`),
      );
    const options = { ...lasting("w=2min"), messages: "fifo", urgency };
    expect(await ask(reading("abc"), ["best-time", "E<> deadlock"], options)).toEqual([2, "violated"]);
    expect(await ask(reading("acb"), "E<> u", options)).toBe("violated");
  });

  it("hold up no task that is due, even if steps are lazy", async () => {
    const diagram = bpmn(
      "start s > task a > end e",
      "Q: start q > end g on=signal key=k",
      "R: start r on=signal key=k > end u",
    );
    expect(await ask(diagram, ["E<> deadlock", "a -->[<=2] not a"], { ...lasting("a=2min"), urgency: "lazy" })).toEqual(
      ["violated", "holds"],
    );
  });
});

describe("runs that are not counted", () => {
  const undone = ["boundary b on=compensate at=a undo=u", "task u"];
  it.each([
    ["a task that runs 100 times", "unknown", ["start s > task a loop=100 > end e"]],
    ["100 instances of a task", 2, ["start s > task a instances=100 > end e"]],
    ["the compensation of two runs", "unknown", ["start s > task a loop=2 > end e on=compensate", ...undone]],
    [
      "a compensation after a cycle",
      "unknown",
      ["start s > xor m > task a > xor x > end e on=compensate", "x > m", ...undone],
    ],
    [
      "the compensation of two tokens",
      "unknown",
      ["start s > and f > task a > end g", "f > task w > a", "f > task v loop=3 > end e on=compensate", ...undone],
    ],
    [
      "two tokens that nothing compensates",
      6,
      ["start s > and f > task a > end e", "f > task w loop=2 > a", ...undone],
    ],
    [
      "a compensation in a sub-process that ran before",
      "unknown",
      [
        "start s > sub p loop=2 > end e",
        "p: start i > xor x > task a > end o",
        "p: x > task w > end c on=compensate",
        ...undone.map((line) => `p: ${line}`),
      ],
    ],
    ["a process that calls itself", "unknown", ["start s > task a > call c calls=P > end e"]],
    [
      "a compensation in each turn of a cycle",
      4,
      ["start s > xor m > task a > throw c on=compensate > xor x > end e", "x > m", ...undone],
    ],
  ])("give %s the best time %s", async (_, expected, lines) =>
    expect(await ask(bpmn(...lines), "best-time", lasting("*=2min"))).toBe(expected),
  );
});

it("a compensation that is not awaited gets no time", async () => {
  const { content } = bpmn(
    "start s > task a > throw c on=compensate > task d > end e",
    "boundary b on=compensate at=a undo=u",
    "task u",
  );
  const hasty = content.replace("<compensateEventDefinition", '$& waitForCompletion="false"');
  for (const [input, time] of [
    [content, 6],
    [hasty, "unknown"],
  ])
    expect(await ask(input, "best-time", lasting("*=2min"))).toBe(time);
});

describe("instances of a pool", () => {
  const twice = ["start s > throw m on=message > task w > end n on=message", "m ~ x", "n ~ x"];
  it.each([
    ["a terminate event", ["Q: start x on=message > task a > end e on=terminate"]],
    ["a parallel join", ["Q: start x on=message > and f > task a > and j > end e", "Q: f > task b > j"]],
    ["an inclusive join", ["Q: start x on=message > or f > task a > or j > end e", "Q: f > task b > j"]],
  ])("with %s get a time only if they cannot overlap", async (_, lines) => {
    const after = async (w) =>
      (await check(bpmn(...twice, ...lines), { ...lasting("*=5min", `w=${w}`), property: ["worst-time"] })).results[0];
    expect((await after("3min")).reason).toContain("could mix them up");
    expect((await after("6min")).value).toBe(11);
  });

  it("overlap freely if nothing can mix them up", async () => {
    const diagram = bpmn(...twice, "Q: start x on=message > task a > end e");
    expect(await ask(diagram, TIMES, lasting("a=5min", "w=3min"))).toEqual([8, 8]);
  });
});

describe("a timer", () => {
  const defined = (definition, label = "t") =>
    bpmn("start s > task a > end e", `boundary t on=timer at=a keeps label=${label} > task b > end f`).content.replace(
      "<timerEventDefinition/>",
      `<timerEventDefinition>${definition}</timerEventDefinition>`,
    );
  const cycle = (text) => `<timeCycle>${text}</timeCycle>`;

  it.each([
    [cycle("R2/2030-01-01T00:00:00Z/PT1H"), "t", 21],
    [cycle("R-1/PT1H"), "t", 31],
    [cycle("${period}"), "t", 31],
    [cycle("0 0/10 * * * ?"), "t", 31],
    ["", "daily", 31],
    ["", "every_now_and_then", 31],
    ["<timeDuration>${delay}</timeDuration>", "t", 11],
  ])("with %s and the label %s repeats as written when --duration gives its time", async (definition, label, last) => {
    expect(await ask(defined(definition, label), "sup{b}: time", lasting("a=35min", "b=1min", "t=10min"))).toBe(last);
  });

  it("that goes by the clock takes no time from its label", async () => {
    const report = await check(defined(cycle("0 0/10 * * * ?"), "Every_10_min"), lasting("a=5min"));
    expect(report.warnings[0].message).toContain("no fixed delay");
  });

  it.each([
    ["9min", "violated", "end e"],
    ["2..9min", "holds", "end e"],
    ["2..9min", "holds", "end e on=terminate"],
  ])("of an event sub-process, against a task of %s, makes timers-can-lose %s", async (a, verdict, end) => {
    const content = [`start i > task a > ${end}`, "handler h", "handler k"];
    const timers = ["h: start t on=timer > end f", "k: start u on=timer > end g"];
    for (const lines of [content, ["start s > sub p > end o", ...content.map((line) => `p: ${line}`)]])
      expect(await ask(bpmn(...lines, ...timers), "timers-can-lose", lasting(`a=${a}`, "t=4min", "u=6min"))).toBe(
        verdict,
      );
  });

  it("takes no time of day for a delay", async () => {
    expect(rowOf(await check(defined("<timeDate>18 h</timeDate>"), lasting("a=5min")), "t")).toEqual([
      "any",
      "unknown",
    ]);
  });

  it("that always fires before the last run of a task cannot lose", async () => {
    const diagram = bpmn("start s > task a loop=3 > end e", "boundary t on=timer at=a > end f");
    const losing = (t) => ask(diagram, ["timers-can-lose", "inf{done(a)}: time"], lasting("a=2min", `t=${t}`));
    expect([await losing("5min"), await losing("7min")]).toEqual([
      ["violated", "violated"],
      ["holds", 6],
    ]);
  });
});

it.each([
  ["an event-based gateway", ["start s > race x > catch t on=timer label=2_min > end e"]],
  ["the end of a link", ["start s > task a > throw l on=link key=k", "catch x on=link key=k > end e"]],
  [
    "a boundary event that is thrown to",
    ["start s > sub p > end e", "p: start i > task a > end o on=error", "boundary x on=error at=p > end f"],
  ],
])("done() tells when a token has passed %s", async (_, lines) =>
  expect(await ask(bpmn(...lines), "inf{done(x)}: time", lasting("*=2min"))).toBe(2),
);

describe("random diagrams", { timeout: 60_000 }, () => {
  const tasksOf = ({ nodes }) => nodes.filter(({ type }) => type === "task").map(({ id }) => id);
  const isSafe = async (diagram) => (await ask(xmlOf(diagram), "safe", { repairs: false })) === "holds";
  const isDecided = (answer) => answer === "holds" || answer === "violated";

  it("without times reach what the untimed check reaches", () =>
    fc.assert(
      fc.asyncProperty(diagrams, async (diagram) => {
        if (!(await isSafe(diagram))) return;
        const [first, second = first] = tasksOf(diagram);
        const formulas = ["E<> deadlock", ...(first ? [`E<> "${first}" and "${second}"`, `A[] not "${second}"`] : [])];
        const [timed, untimed] = [
          await ask(xmlOf(diagram), formulas),
          await ask(xmlOf(diagram), formulas, { untimed: true }),
        ];
        formulas.forEach(
          (_, index) =>
            isDecided(timed[index]) && isDecided(untimed[index]) && expect(timed[index]).toBe(untimed[index]),
        );
      }),
      { seed: 5, numRuns: 16 },
    ));

  it("keep their verdicts as DD-LOTOS and as UPPAAL XML", () =>
    fc.assert(
      fc.asyncProperty(diagrams, async (diagram) => {
        if (!(await isSafe(diagram))) return;
        const [xml, options] = [xmlOf(diagram), { ...lasting("*=2..3min"), zeno: "count" }];
        const formulas = ["A[] not deadlock", "A<> ended", "E<> ended and time < 5", "E<> !ended and time > 7"];
        const expected = await ask(xml, [...formulas, "A[] time >= 0"], options);
        if (!expected.every(isDecided)) return;
        for (const to of ["ddlotos", "uppaal"])
          expect(await ask(await converted(xml, to, options), formulas, { zeno: "count" })).toEqual(
            expected.slice(0, -1),
          );
      }),
      { seed: 5, numRuns: 8 },
    ));

  it.each(["pizza", "pizza-retry"])("like %s, keep their tasks' names in every export", async (name) => {
    const [input, formulas] = [
      example(`timed/${name}.bpmn`),
      ["A<> Eat", "E<> Ask and Drive", "sup{Pay}: time", "A[] not deadlock"],
    ];
    const expected = await ask(input, formulas);
    for (const to of ["ddlotos", "uppaal", "tchecker"])
      expect(await ask(await converted(input, to), formulas)).toEqual(expected);
  });
});
