import { describe, expect, it } from "vitest";
import { check } from "../../src/entries/node.js";
import { example } from "../support/product.js";
import { ask, converted } from "./support.js";

const DURATIONS = "duration a = 2 duration b = 3..4 duration c = 1";
const spec = (behaviour, { declarations = "assume eager", processes = "", others = "" } = {}) =>
  `specification S := ${DURATIONS} ${declarations} behavior L(${behaviour}) ${others} where ${processes} endspec`;
const TIMES = ["inf{ended}: time", "sup{not ended}: time"];

describe("the operators", () => {
  it.each([
    ["a; b; exit", [5, 6]],
    ["(a; exit ||| b; exit) >> c; exit", [4, 5]],
    ["a; c; exit |[c]| b; c; exit", [4, 5]],
    ["b; exit || b; exit", [3, 4]],
    ["a; exit [] b; exit", [2, 4]],
    ["delay(5) a; exit", [7, 7]],
    ["delay(5) a; exit [] delay(1) c; exit", [2, 2]],
    ["b; b; exit [> Δ(2) c; exit", [3, 3]],
    ["a@t[t >= 3]; exit", [5, 5]],
    ["after(1..2) & c; exit", [2, 3]],
    ["after(1..2) & c; exit |[c]| b; c; exit", [4, 5]],
    ["after(1..2) & m?; exit ||| b; m!; exit", [3, 4]],
    ["b; after(1..2, m) & m?; exit ||| m!; exit", [3, 4]],
    ["(exit [] delay(1) b; exit) ||| a; exit", [4, 5]],
  ])("time %s", async (behaviour, expected) => {
    expect(await ask(spec(behaviour), TIMES)).toEqual(expected);
    expect(await ask(await converted(spec(behaviour), "ddlotos"), TIMES)).toEqual(expected);
  });

  it("let parallel actions overlap", async () => {
    expect(await ask(spec("(a; exit ||| b; exit) >> exit"), "E<> a and b")).toBe("holds");
    expect(await ask(spec("a; b; exit [] b; a; exit"), "E<> a and b")).toBe("violated");
  });

  it("let the sides of ||| exit only together", async () => {
    expect(await ask(spec("exit{1} ||| a; exit"), ["E<> ended", "E<> deadlock"])).toEqual(["violated", "holds"]);
  });

  it.each([
    ["not (x <= 5)", [7, 7]],
    ["not (x > 0)", [2, 2]],
    ["x != 0", [2, 2]],
  ])("take an eager step at the first moment of %s", async (guard, expected) => {
    expect(await ask(spec(`[${guard}] -> a; exit`, { declarations: "assume eager clock x" }), TIMES)).toEqual(expected);
  });

  it("keep each value from the environment apart from the next", async () => {
    const declarations = "assume eager var v: 0..1";
    const processes = "process P(first) := m?v; [v != first] -> a; exit endproc";
    expect(await ask(spec("m?v; P(v)", { declarations, processes }), "E<> a")).toBe("holds");
    const twice = spec("m?v; [v = 0] -> b; [v = 1] -> a; exit", { declarations, others: "| M(n?v; exit)" });
    expect(await ask(twice, ["E<> b", "E<> a"])).toEqual(["holds", "violated"]);
  });

  it("pass a value on without a variable for it", async () => {
    const relay = spec("m!1; exit", { others: "| M(m?v; n!v; exit) | N(n?w; [w + 1 = 2] -> a; exit)" });
    expect(await check(relay)).toMatchObject({ results: [{ verdict: "holds" }], warnings: [] });
  });

  it("withdraw a limited offer, and make a hidden action urgent", async () => {
    const lazy = { declarations: "" };
    expect(await ask(spec("a{3}; exit", lazy), ["sup{a}: time", "E<> deadlock and time <= 3", "E<> deadlock"])).toEqual(
      [5, "violated", "holds"],
    );
    expect(await ask(spec("hide a in a; exit", lazy), "sup{a}: time")).toBe(2);
  });

  it("bind gates and values, and queue messages in order", async () => {
    const processes = "process P[out](v) := out!v; out!2; exit endproc";
    const model = spec("P[m](1)", {
      processes,
      others: "| K(m?x; m?y; ([x = 1 and y = 2] -> a; exit [] [x = 2] -> b; exit))",
    });
    expect(await ask(model, ["A<> a", "E<> b", "sup: m"])).toEqual(["holds", "violated", 2]);
  });

  it("take any value from an open environment, and none from a closed one", async () => {
    const model = spec("m?x; ([x > 3] -> a; exit [] [x <= 3] -> b; exit)");
    expect(await ask(model, ["E<> a", "E<> b", "A[] not deadlock"])).toEqual(["holds", "holds", "holds"]);
    expect(await ask(model, ["E<> a", "A[] not deadlock"], { environment: "closed" })).toEqual([
      "violated",
      "violated",
    ]);
  });

  it("prove no absence once a channel overflows", async () => {
    const model = spec("P", { declarations: "channel m", processes: "process P := m!; P endproc" });
    expect(await ask(model, ["E<> m = 3", "A[] m < 9"])).toEqual(["holds", "unknown"]);
    expect(await ask(model, "A[] m < 9", { capacity: 9 })).toBe("violated");
  });
});

describe("lenient readings", () => {
  const loose = `Specification Loose[g]() := Behavior L(Main); Where
    Process Main[g](timer) := [kind = 'x' or y] → Work; exit; [] [kind = 'z'] → Work >> Again,
    EndProc
    process Work := Step; endproc
    process Again := Again >> exit endproc
  EndSpec`.replace("Step;", "Step; (Last; [] exit)");

  it("each have a warning", async () => {
    const { warnings, results } = await check(loose.replaceAll("\n", "\r\n"));
    const expected = [
      "by name",
      "read as a clock",
      "one more quoted value",
      "read as '>>'",
      "stray ';'",
      "stray comma",
      "own branch",
      "'stop' does",
      "calls itself",
      "any one of 'x', 'y' or 'z'",
    ];
    expect(expected.filter((words) => !warnings.some(({ message }) => message.includes(words)))).toEqual([]);
    expect(results).toMatchObject([{ property: "A[] not deadlock", verdict: "violated" }]);
  });

  it("stop at an automaton without end", async () => {
    const { error } = await check(spec("P", { processes: "process P := a; P >> exit endproc" }));
    expect(error.message).toMatch(/calls itself/);
  });
});

describe("C-DATA", () => {
  it("is printed with clocks, guards and deadlines", async () => {
    expect(await converted(spec("b; exit", { declarations: "" }), "cdata")).toBe(
      [
        "clocks time, x1",
        "",
        "automaton L",
        "  c0",
        "    b  x1 = 0;  -> c1 {b}",
        "  c1 {b}   while x1 <= 4",
        "    b ends  [x1 >= 3]  -> c2",
        "  c2",
        "    exit  -> c3 exited",
        "  c3 exited",
        "",
      ].join("\n"),
    );
  });

  it("is drawn", async () => expect(await converted(example("timed/pizza.ddlotos"), "dot")).toContain("{Bake}"));

  it.each([
    ["pizza", ["A<> Eat", "E<> Ask", "A[] not deadlock", "sup{Eat}: time", "inf{Ask}: time", "Order --> ended"]],
    ["pizza-retry", ["A<> Eat", "A[] not deadlock", "sup{Eat}: time", "E<> Ask and time > 66"]],
    ["passport", ["E<> Verify", "Enroll --> Passport", "A[] not deadlock", "sup{Passport}: time"]],
  ])("of %s keeps its verdicts as UPPAAL XML and TChecker", async (name, formulas) => {
    const input = example(`timed/${name}.ddlotos`);
    const expected = await ask(input, formulas);
    for (const to of ["ddlotos", "uppaal", "tchecker"])
      expect(await ask(await converted(input, to), formulas)).toEqual(expected);
  });
});
