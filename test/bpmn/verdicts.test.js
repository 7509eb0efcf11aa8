import { describe, expect, test } from "vitest";
import { check, explore } from "../../build/node.js";
import { answers, example } from "../support/product.js";
import { bpmn } from "./sketch.js";

const verdictOf = async (lines, property, options) =>
  (await check(bpmn(...lines), { property: [property], untimed: true, repairs: false, ...options })).results[0];

describe("one cause is one finding, in the modeller's words", () => {
  test.each([
    [
      ["start s > xor x label=In_stock? > task a > and j label=Ship > task c > task d > end e", "x > task b > j"],
      "join-after-choice",
      "the parallel gateway 'Ship' waits for both branches, but the exclusive gateway 'In stock?' takes only one",
    ],
    [
      ["start s > and g > task a > and j > task c > end e", "g > task b > j", "boundary t on=timer at=b > end f"],
      "join-after-choice",
      "the parallel gateway 'j' waits for both branches, but the boundary event 't' can cancel the task 'b'",
    ],
    [
      ["start s > task a > and j > end e", "boundary t on=timer at=a keeps > task b > j"],
      "join-after-choice",
      "the parallel gateway 'j' waits for both branches, but the boundary event 't' need not occur",
    ],
    [
      ["start s > and g > task a > xor m > task c > end e", "g > task b > m"],
      "missing-join",
      "the parallel gateway 'g' starts several branches, but the exclusive gateway 'm' lets each of them through without waiting for the others",
    ],
    [
      ["start s > and j > task a > xor x > end e", "x > j"],
      "circular-wait",
      "the parallel gateway 'j' waits for both branches, but one of them comes only after it",
    ],
    [
      ["start s > receive a > task b > end e", "Q: start t > receive c > task d > end f", "b ~ c", "d ~ a"],
      "circular-wait",
      "the task 'a' and the task 'c' wait for each other",
    ],
    [
      ["start s > xor x > task yes > end e", "x > end no", "Q: start t > receive r > task c > end f", "yes ~ r"],
      "message-never-sent",
      "the task 'r' waits for a message from the task 'yes', but the exclusive gateway 'x' can take another branch",
    ],
    [
      ["start s > xor m > task a > task b > m"],
      "endless-loop",
      "the loop through the task 'a' and the task 'b' has no way out",
    ],
    [
      ["start s > end e", "task a > task b > end f"],
      "unconnected",
      "the task 'a' has no incoming flow, so 'a' and 'b' never run",
    ],
    [
      ["start s > throw t on=signal key=go > catch c on=signal key=go > end e"],
      "signal-missed",
      "the event 'c' waits for a signal that is not thrown while it waits",
    ],
  ])("%# %j", async (lines, code, message) => {
    const { results } = await check(bpmn(...lines), { repairs: false });
    const findings = results.flatMap((result) => (result.advice ? [] : (result.findings ?? [])));
    expect([...new Set(findings.map((finding) => `${finding.code}: ${finding.message}`))]).toEqual([
      `${code}: ${message}`,
    ]);
  });
});

test("a finding has the line, the elements and the shortest run, with tokens on the diagram's own ids", async () => {
  const [{ findings }] = (await check(example("shipping.bpmn"))).results;
  expect(findings).toMatchObject([{ line: 24, elements: ["ship", "inStock"] }]);
  expect(findings[0].witness.steps.map(({ element }) => element)).toEqual(["ordered", "check", "inStock", "pick"]);
  expect(findings[0].witness.steps.at(-1).tokens).toEqual({ pick_ship: 1 });
});

describe("advice", () => {
  const block = (split, join) => [`start s > ${split} g > task a > ${join} j > end e`, "g > task b > j"];
  test.each([
    [block("or", "or"), "immutable-or-joins", undefined],
    [block("xor", "or"), "immutable-or-joins", /exclusive gateway would/],
    [block("and", "or"), "immutable-or-joins", /parallel gateway would/],
    [["start s > and g > end e on=terminate", "g > task a > end f"], "irreducible-cancellation", undefined],
    [["start s > task a > end e on=terminate"], "irreducible-cancellation", /plain end event would do/],
    [
      ["start s > task a > end e", "Q: start t > race g > receive r > end f", "Q: g > catch c on=timer > f", "a ~ r"],
      "no-message-left",
      /from the task 'a' to the task 'r'/,
    ],
  ])("%# %j", async (lines, property, message) => {
    const { verdict, findings } = await verdictOf(lines, property);
    expect(verdict).toBe(message ? "violated" : "holds");
    if (message) expect(findings[0].message).toMatch(message);
  });
});

test("formulas name elements by id or label", async () => {
  const lines = ["start s > and g > task a label=Pack_box > and j > end e", "g > task b > j"];
  const verdicts = ['E<> "Pack box" && b', "E<> a && e", "E<> a_j && b", "A[] !deadlock", "E<> j == 2", "A[] !e"].map(
    (formula) => verdictOf(lines, formula),
  );
  expect((await Promise.all(verdicts)).map(({ verdict }) => verdict)).toEqual([
    "holds",
    "violated",
    "holds",
    "holds",
    "holds",
    "violated",
  ]);
  expect((await verdictOf(["start s > task a label=Same > task b label=Same"], "E<> Same")).error.message).toMatch(
    /'a' or 'b'/,
  );
});

test("compensation runs the handlers of completed activities, the latest first", async () => {
  const lines = [
    "start s > task a > task b > xor x > task c > throw t on=compensate > end e",
    "x > t",
    ...["a", "b", "c"].flatMap((id) => [`boundary on${id} on=compensate at=${id} undo=undo${id}`, `task undo${id}`]),
  ];
  expect((await verdictOf(lines, "sound")).verdict).toBe("holds");
  const { witness } = await verdictOf(lines, "E<> e");
  expect([...new Set(witness.steps.map(({ element }) => element))].filter((id) => id.startsWith("undo"))).toEqual([
    "undob",
    "undoa",
  ]);
});

test("messages may overtake each other, unless they are ordered", async () => {
  const lines = ["start s > task a > task b > end e", "Q: start t > receive c > receive d > end f", "a ~ d", "b ~ c"];
  expect((await verdictOf(lines, "sound")).verdict).toBe("holds");
  expect((await verdictOf(lines, "sound", { messages: "fifo" })).verdict).toBe("violated");
  expect((await verdictOf([...lines.slice(0, 2), "a ~ c", "b ~ d"], "sound", { messages: "fifo" })).verdict).toBe(
    "holds",
  );
});

test("a process that calls itself is checked", async () => {
  expect((await verdictOf(["start s > xor x > call again calls=P > xor m > end e", "x > m"], "sound")).verdict).toBe(
    "holds",
  );
});

test.each([
  ["its activity", ["start s > task a > or j > end e", "boundary t on=timer at=a keeps > task b > j"]],
  [
    "a second one",
    ["start s > task a > end e", "boundary t on=timer at=a keeps > or j > end f", "boundary u on=timer at=a keeps > j"],
  ],
])("an inclusive join after a non-interrupting event waits for %s", async (_, lines) => {
  const report = await check(bpmn(...lines), { untimed: true });
  expect(answers(report)).toMatchObject({ sound: "holds", safe: "holds" });
});

test("a loop that tests before its first run can be skipped", async () => {
  const lines = [
    "start s > sub w loop > task a > end e",
    "boundary b on=error at=w > end f",
    "w: start i > end x on=error",
  ];
  const { content } = bpmn(...lines);
  expect(answers(await check(content)).sound).toBe("violated");
  expect(answers(await check(content.replace("<standardLoopCharacteristics", '$& testBefore="true"'))).sound).toBe(
    "holds",
  );
});

test("an error that nothing catches is reported", async () => {
  expect((await check(bpmn("start s > end e on=error key=lost"))).findings).toMatchObject([
    { code: "uncaught-error", elements: ["e"] },
  ]);
});

describe("an approximation yields only the verdicts that it proves", () => {
  const asking = (receiver) => ["start s > task ask instances > end e", `Q: ${receiver}`, "ask ~ r"];

  test("a bound on instances proves a fault, and soundness only if the user states it", async () => {
    expect((await verdictOf(asking("start t > receive r > end f"), "sound")).verdict).toBe("unknown");
    expect((await verdictOf(asking("start t > receive r > end f"), "sound", { instances: 3 })).verdict).toBe("holds");
    expect((await verdictOf(asking("start t > receive r loop=2 > end f"), "sound")).verdict).toBe("violated");
  });

  test("a complex join leaves open all but the runs that avoid it", async () => {
    const lines = ["start s > and g > task a > complex j > end e", "g > task b > j"];
    expect((await verdictOf(lines, "sound")).reason).toMatch(/complex gateway 'j'/);
    expect((await verdictOf(lines, "E<> a && b")).verdict).toBe("holds");
    expect((await verdictOf(lines, "E<> e")).verdict).toBe("unknown");
  });

  test("a queue that overflows proves nothing sound", async () => {
    expect(
      (
        await verdictOf(["start s > task a loop > end e", "Q: start r on=message > end f", "a ~ r"], "sound", {
          messages: "fifo",
        })
      ).verdict,
    ).toBe("unknown");
  });
});

describe("an unbounded diagram gets its verdict", () => {
  test.each([
    ["reminders pile up", ["start s > task a loop > end e", "Q: start t > receive r > end f", "a ~ r"], "holds"],
    [
      "each round starts an instance",
      ["start s > task a loop > end e", "Q: start r on=message > task b > end f", "a ~ r"],
      "holds",
    ],
    [
      "each round starts a branch",
      ["start s > xor m > and g > xor x > end e", "x > m", "g > task a > end f"],
      "violated",
    ],
    ["a loop that spawns cannot end", ["start s > xor m > and g > m", "g > task a"], "violated"],
  ])("%s", async (_, lines, verdict) => {
    expect(answers(await explore(bpmn(...lines))).states).toBe("Infinity");
    expect((await verdictOf(lines, "sound")).verdict).toBe(verdict);
  });
});

test("a formula sees the instances of a sub-process side by side, and is left open beyond their bound", async () => {
  const lines = ["start s > sub p instances > end e", "p: start t > task a > task b > end f"];
  const { results } = await check(bpmn(...lines), { property: ["E<> a && b", "A[] a <= 2", "sound"], untimed: true });
  expect(results.map(({ verdict }) => verdict)).toEqual(["holds", "unknown", "holds"]);
  expect((await verdictOf(lines, "sup: a")).verdict).toBe("unknown");
  expect((await verdictOf(lines, "sup: a", { instances: 3 })).value).toBe(3);
});

describe("instances of a pool that overlap", () => {
  test("leave a verdict open if one could terminate the other", async () => {
    const lines = [
      "start s > task ask loop=2 > receive r loop=2 > end e",
      "Q: start x on=message > task a > throw y on=message > end u on=terminate",
      "ask ~ x",
      "y ~ r",
    ];
    expect(await verdictOf(lines, "sound")).toMatchObject({
      verdict: "unknown",
      reason: expect.stringContaining("mix"),
    });
    expect((await verdictOf(lines, "no-dead-tasks")).verdict).toBe("holds");
  });

  test("leave it open if a join could take a token from each", async () => {
    const lines = [
      "start s > task ask loop=2 > throw m on=message > end n on=message",
      "Q: start x on=message > race r > catch a on=message > and j > end u",
      "Q: r > catch b on=message > j",
      ...["ask ~ x", "m ~ a", "n ~ b"],
    ];
    expect((await verdictOf(lines, "sound")).verdict).toBe("unknown");
  });

  test("are followed through a parallel block, and a fault that needs no overlap is still found", async () => {
    const block = (split) => [
      "start s > task ask loop=2 > end e",
      `Q: start x on=message > ${split} f > task a > and j > end u`,
      "Q: f > task b > j",
      "ask ~ x",
    ];
    expect((await verdictOf(block("and"), "sound")).verdict).toBe("holds");
    expect((await verdictOf(block("xor"), "sound")).verdict).toBe("violated");
  });
});
