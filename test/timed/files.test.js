import { describe, expect, it } from "vitest";
import { check, convert, explore, info } from "../../src/entries/node.js";
import { parseFormula } from "../../src/languages/properties/formula.js";
import { fuzz } from "../support/fuzz.js";
import { answers, example, soundly } from "../support/product.js";
import { uppaal } from "./random-automata.js";
import { ask, converted } from "./support.js";

const oneStep = (declaration, labels) =>
  uppaal({
    declaration,
    templates: { P: { locations: [["before"], ["after"]], edges: [["before", "after", labels]] } },
  });

describe("UPPAAL files", () => {
  const desk = example("timed/help-desk.xml");

  it("are checked by their own queries, or those of a .q file", async () => {
    expect(Object.values(answers(await check(desk)))).toEqual(["holds", "holds", "holds", 10]);
    const properties =
      "/* Two\r\nat once */\r\nE<> Caller(0).Talking and Caller(1).Talking\r\n\r\n// Full\r\nE<> Desk.queue.length == N\r\n";
    expect(Object.values(answers(await check(desk, { properties })))).toEqual(["violated", "holds"]);
  });

  it("take the property no-deadlock, as other models do", async () => {
    expect(answers(await check(desk, { property: ["no-deadlock"] }))).toEqual({ "no-deadlock": "holds" });
    expect(answers(await check(oneStep(""), { property: ["no-deadlock"] }))).toEqual({ "no-deadlock": "violated" });
  });

  it("refuse --const, rather than answer for the value in the file", async () => {
    expect((await check(desk, { const: { N: 9 } })).error.message).toContain("--const does not replace");
  });

  it("have their statistical queries left out, unless one is asked for", async () => {
    const statistical = "Pr[<=10](<> P.after)";
    const queries = ["simulate [<=10] {P.after}", "E<> P.after", statistical]
      .map((formula) => `<query><formula><![CDATA[${formula}]]></formula></query>`)
      .join("");
    const xml = oneStep("").replace("</nta>", `<queries>${queries}</queries></nta>`);
    const report = await check(xml);
    expect(answers(report)).toEqual({ "E<> P.after": "holds" });
    expect(report.warnings).toMatchObject(new Array(2).fill({ message: expect.stringContaining("left out"), line: 1 }));
    expect(await ask(xml, statistical)).toContain("not supported");
  });

  it("keep their verdicts when they are written out", async () => {
    for (const to of ["uppaal", "tchecker"])
      expect(await ask(await converted(desk, to), "sup{Caller_0_Holding}: Caller_0_waited")).toBe(10);
  });

  it.each([
    ["int r;", "r = 7, r /= 2, r <<= 2, r -= 1", 11],
    ["int r; const int T[2][2] = {{1, 2}, {3, 4}}; int i = 1;", "r = T[i][i - 1] * 10 + (2 <? 5) + -7 % 4", 29],
    ["int r; int a[3]; int i;", "a[i++] = 5, a[i] = ++r, r = a[0] * 10 + a[1]", 51],
    [
      "int r; void swap(int &a, int &b) { int t = a; a = b; b = t; } int v[2] = {1, 2};",
      "swap(v[r], v[r + 1]), r = v[0] * 10 + v[1]",
      21,
    ],
    [
      "int r; typedef struct { int a; bool b; } pair; pair p = {3, true}, q;",
      "q = p, p.a++, r = q.a + (p == q) + q.b",
      4,
    ],
    ["int r; int f(int n) { int s; for (; n > 0; n--) s += n; do s++; while (s < 0); return s; }", "r = f(f(2))", 11],
    ["int r; typedef int[1,3] id; int w[id] = {4, 5, 6};", "r = (sum (i : id) w[i]) + (exists (i : id) w[i] == 5)", 16],
    ["int r; bool a = true, b;", "r = a and b", 0],
    ["int r; bool a, b;", "r = (not a && b) + 2 * (a and b || true) + 4 * (a imply b imply a) + 8 * (not 2 == 1)", 2],
    [
      "int r; typedef struct { int next; int v; } cell; cell c, cells[2] = {{1, 5}, {0, 7}};",
      "c = cells[c.next], r = c.v",
      5,
    ],
    [
      "int r; typedef struct { int a, b; } pair; pair p; pair of(int a) { pair q = {a, ++r}; return q; }",
      "p = of(4), r = p.a * 100 + p.b * 10 + of(7).b",
      412,
    ],
    ["int r; int less(int a, int b) { return a - b; }", "r = less(9, less(3, 1)) * 10 + less(less(5, 1), 1)", 73],
    ["int r, i, a[3]; int next() { return i++; }", "a[next()] += 5, a[i++]++, r = a[0] * 100 + a[1] * 10 + i", 512],
    ["int r, a[2] = {1, 2}, b[2] = {3, 4}, c[2];", "c = r > 0 ? a : b, a = r == 0 ? c : a, r = a[0] * 10 + c[1]", 34],
    ["int r; void f() { typedef int[1,3] few; for (i : few) r += i; }", "f()", 6],
    ["uint8_t r; int16_t \\\n low = INT8_MIN;", "r = UINT8_MAX + low", 127],
  ])("run %s %s", async (declaration, assignment, expected) => {
    expect(await ask(oneStep(declaration, { assignment }), "sup{P.after}: r")).toBe(expected);
  });

  it("compare clocks with the elements of constant arrays", async () => {
    const model = oneStep("clock x; const int T[2] = {3, 8}; int[0,1] i = 1;", { guard: "x >= T[i]" });
    expect(await ask(model, "inf{P.after}: x")).toBe(8);
  });

  it("get one edge for each channel that two indexes can pick", async () => {
    const model = oneStep("broadcast chan c[4][5]; int[0,3] i, j;", { synchronisation: "c[i][j]!" });
    expect(answers(await info(model)).edges).toBe(20);
  });

  it("may hold charts, lists of terms, and functions that formulas call", async () => {
    const templates = { P: { declaration: "int n = 2; int times(int k) { return k * n; }", locations: [["only"]] } };
    const system = "system P; progress { P.n; } gantt { Row(i : int[0,1]): P.only -> i; /* } */ }";
    const query = "<queries><query><formula>sup: P.n, P.times(max(3, 1))</formula></query></queries></nta>";
    const report = await check(uppaal({ templates, system }).replace("</nta>", query));
    expect(answers(report)).toEqual({ "sup: P.n": 2, "sup: P.times(max(3, 1))": 6 });
  });

  it("pick clocks from arrays, and compare them with variables", async () => {
    const model = oneStep("clock c[2]; int[0,1] i = 1; int[0,9] d = 4;", {
      guard: "c[i] >= d + 1",
      assignment: "c[1 - i] = 0",
    });
    expect(await ask(model, ["inf{P.after}: c[1]", "inf{P.after}: c[0]"])).toEqual([5, 0]);
  });

  it.each([
    ["int[0,1] r;", { assignment: "r = 2" }, /outside its range, 0 to 1/],
    ["int a[2]; int i = 2;", { guard: "a[i] == 0" }, /outside its range/],
    ["int r; void f() { while (true) r = 0; }", { assignment: "f()" }, /does not end/],
    ["int r; int f() { return f(); }", { assignment: "r = f()" }, /calls itself/],
    ["int r; bool f() { return r++; }", { guard: "f()" }, /cannot change a variable/],
    ["clock x; int r;", { assignment: "r = x" }, /a clock can only be set/],
    ["chan a, b; chan priority a < b;", {}, /priorities are not supported/],
    ["", { assignment: "spawn Q()" }, /spawned/],
    ["double d;", {}, /doubles/],
    ["clock x;", { guard: "x' == 0" }, /stopwatches/],
  ])("refuse %s %j", async (declaration, labels, message) => {
    const report = await check(oneStep(declaration, labels), { property: ["E<> P.after"] });
    expect(report.error ?? report.results[0].error).toMatchObject({ message: expect.stringMatching(message), line: 1 });
  });
});

describe("UPPAAL's text format", () => {
  const retransmit = example("timed/retransmit.xta");
  const xta = (body) => ({ name: "p.xta", content: `int r;\nprocess P() {\n${body}\n}\nsystem P;` });

  it("is checked by its own queries, whatever the file's name and line ends", async () => {
    for (const input of [retransmit, retransmit.content.toString().replaceAll("\n", "\r\n")])
      expect(Object.values(answers(await check(input)))).toEqual(["holds", 3, 27]);
  });

  it("tells committed locations from urgent ones", async () => {
    const meanwhile = (mark) =>
      ask(
        `int r; process P() { state a, b; ${mark} a; init a; trans a -> b {}; }
         process Q() { state a; init a; trans a -> a { assign r = 1; }; } system P, Q;`,
        "E<> P.a && r == 1",
        { from: "xta" },
      );
    expect([await meanwhile("commit"), await meanwhile("urgent")]).toEqual(["violated", "holds"]);
  });

  it("takes every branch of a branch point, if no weight can be 0, as the XML does", async () => {
    const text = xta(`state a { ; 2 }, b, c; branchpoint p; init a;
      trans a -> p { select i : int[1,2]; assign r = i; }, p -> b { assign r *= 10; probability 3 - i; }, p -u-> c { probability 0.5; };`);
    const location = (id) => `<location id="${id}"><name>${id}</name></location>`;
    const edge = (source, target, labels) =>
      `<transition><source ref="${source}"/><target ref="${target}"/>${Object.entries(labels)
        .map(([kind, label]) => `<label kind="${kind}">${label}</label>`)
        .join("")}</transition>`;
    const xml = `<nta><declaration>int r;</declaration><template><name>P</name>
      ${["a", "b", "c"].map(location).join("")}<branchpoint id="p"/><init ref="a"/>
      ${edge("a", "p", { select: "i : int[1,2]", assignment: "r = i" })}
      ${edge("p", "b", { assignment: "r *= 10", probability: "3 - i" })}${edge("p", "c", { probability: "0.5" })}
      </template><system>system P;</system></nta>`;
    for (const input of [text, xml]) expect(await ask(input, ["sup{P.b}: r", "sup{P.c}: r"])).toEqual([20, 2]);
    for (const input of [text.content, xml]) {
      for (const weight of ["0", "0.0", "2 - i", "r"]) {
        const { error } = await check(input.replace("3 - i", weight));
        expect(error).toMatchObject({
          message: "branches whose weight can be 0 are not supported",
          line: expect.any(Number),
        });
      }
    }
  });

  it.each([
    ["state a; init b;", "'P' has no location 'b'", 15],
    ["state a, a; init a;", "'a' is declared twice", 10],
    ["state a; init a; trans a -> a { guard q; };", "nothing is called 'q'", 39],
    [
      "state a; branchpoint p; init a; trans a -> p { guard r; }, p -> a { select r : int[0,1]; };",
      "a branch cannot select 'r', which the transition into it uses",
      80,
    ],
    ["state a; init a; trans -> a {};", expect.stringContaining("a name"), 24],
  ])("has its errors placed: %s", async (body, message, column) => {
    expect((await check(xta(body))).error).toEqual({ message, line: 3, column });
  });
});

describe("TChecker files", () => {
  const mutex = example("timed/mutex.tck");
  const tck = (...lines) => ["system:s", "event:e", "event:f", "int:1:0:9:0:n", ...lines].join("\n");
  const process = (name, ...edges) =>
    [
      `process:${name}`,
      `location:${name}:a{initial:}`,
      `location:${name}:b`,
      ...edges.map((edge) => `edge:${name}:${edge}`),
    ].join("\n");

  it("take labels as atoms", async () => {
    expect(await ask(mutex, ["E<> inside1", "E<> inside1 && inside2"])).toEqual(["holds", "violated"]);
    expect(await ask(mutex.content.toString().replaceAll(">2", ">=2"), "E<> inside1 && inside2")).toBe("holds");
  });

  it("are measured", async () => {
    expect(answers(await explore(mutex))).toEqual({ states: 18, "discrete-states": 18 });
    expect(answers(await info(mutex))).toEqual({ automata: 2, locations: 8, edges: 10, clocks: 2, variables: 1 });
  });

  it("disable an edge that leaves a range, and run statements", async () => {
    expect(await ask(tck(process("P", "a:b:e{do:n=10}")), "E<> P.b")).toBe("violated");
    const loop = "a:b:e{do:local k=3; while k>0 do if k==2 then nop else n=n+k end; k=k-1 end}";
    expect(await ask(tck(process("P", loop)), "sup: n")).toBe(4);
  });

  it("update in the order of the processes", async () => {
    const model = tck(process("P", "a:b:e{do:n=1}"), process("Q", "a:b:e{do:n=n*2}"), "sync:Q@e:P@e");
    expect(await ask(model, "sup: n")).toBe(2);
  });

  it.each([
    ["!n==1", "holds"],
    ["!n<3", "violated"],
    ["3<=n<5", "violated"],
    ["1<n<=2", "holds"],
  ])("read %s as TChecker does", async (guard, verdict) => {
    const model = tck(process("P", "a:a:e{do:n=2}", `a:b:f{provided:n>0 && ${guard}}`));
    expect(await ask(model, "E<> P.b")).toBe(verdict);
  });

  it("let a weak party join exactly if it can", async () => {
    const model = tck(process("P", "a:b:e"), process("Q", "a:b:f", "b:a:e{do:n=1}"), "sync:Q@e?:P@e");
    expect(await ask(model, ["E<> P.b && n == 0", "E<> n == 1", "E<> n == 1 && P.a"])).toEqual([
      "holds",
      "holds",
      "violated",
    ]);
  });

  it("have their errors placed", async () => {
    expect((await check(tck(process("P", "a:b:e{provided: n < m}")))).error).toEqual({
      message: "nothing is called 'm'",
      line: 8,
      column: 28,
    });
  });
});

describe("bad input", () => {
  it.each(["help-desk.xml", "retransmit.xta", "mutex.tck", "pizza.ddlotos", "passport.ddlotos", "pizza-retry.bpmn"])(
    "made from %s is never an internal error",
    (name) =>
      fuzz(example(`timed/${name}`).content.toString(), 40, (content) => check({ name, content }, { timeout: 2 })),
    600_000,
  );

  it("in a formula is never an internal error", async () => {
    const formula = "forall (i : int[0,1]) Caller(i).Holding and not Desk.queue.length > 1 -->[<=2 * N] Desk.Busy";
    await fuzz(formula, 60, (mutant) => check(example("timed/help-desk.xml"), { property: [mutant] }));
  });

  const doubling = (count, line) => Array.from({ length: count }, (_, index) => line(index, index + 1)).join(" ");
  const lotos = (behaviour, processes = "") => `specification S := behavior L(${behaviour}) where ${processes} endspec`;

  it.each([
    [
      /100,000 variables/,
      oneStep(`typedef int t0; ${doubling(60, (a, b) => `typedef struct { t${a} a, b; } t${b};`)} t60 v;`),
    ],
    [
      /call does not end/,
      oneStep(`int f0() { return 0; } ${doubling(60, (a, b) => `int f${b}() { return f${a}() + f${a}(); }`)}`, {
        guard: "f60()",
      }),
    ],
    [
      /more than 100 deep/,
      oneStep(`int f0() { return 0; } ${doubling(200, (a, b) => `int f${b}() { return f${a}(); }`)}`, {
        guard: "f200()",
      }),
    ],
    [
      /parallel behaviours/,
      lotos("P0", `${doubling(40, (a, b) => `process P${a} := P${b} ||| P${b} endproc`)} process P40 := exit endproc`),
    ],
    [
      /steps to unfold/,
      lotos("P0", `${doubling(40, (a, b) => `process P${a} := P${b} [] P${b} endproc`)} process P40 := exit endproc`),
    ],
    [
      /200,000 edges/,
      `process P() {\nstate a; branchpoint p; init a; trans ${doubling(500, () => "a -> p {}, p -> a {},")} a -> a {}; } system P;`,
    ],
    [
      /a sender and a receiver/,
      `chan c, d;\nprocess P(const int[1,800] i) {\nstate a; init a;
       trans a -> a { sync c!; }, -> a { sync c?; }, -> a { sync d!; }, -> a { sync d?; }; } system P;`,
    ],
    [/WebAssembly text/, oneStep("int u[25000], v[25000];", { assignment: "u = v" })],
    [/loop does not end/, oneStep("int u[500], v[500]; void f() { while (true) u = v; }", { assignment: "f()" })],
    [/ways at once/, lotos(`${doubling(20, () => "(a; exit [] a; stop) ||")} a; exit`)],
  ])("that multiplies is refused: %s", async (message, text) => {
    const report = await check(text);
    expect((report.error ?? report.results[0].error).message).toMatch(message);
  });

  it("with too many states for one process is refused before all are found", async () => {
    const text = "process P(const int[1,60] i) {\nstate a, b; init a; trans a -> b {}; } system P;";
    const { error } = await convert(text, { to: "tchecker", output: () => {} });
    expect(error.message).toContain("more than 20,000 locations");
  });

  it("that is nested without end is refused", () => {
    expect(() => parseFormula(`E<> ${"(".repeat(100_000)}`)).toThrow(/nested too deeply/);
    expect(() => parseFormula(`E<> ${"a + ".repeat(100_000)}a`)).toThrow(/nested too deeply/);
  });
});

it("the command shows a counterexample with its times", () => {
  const { status, stdout } = soundly(
    "check",
    "examples/timed/pizza.ddlotos",
    "-p",
    "A[] not Ask",
    "--trace",
    "fastest",
  );
  expect([status, stdout]).toEqual([1, expect.stringContaining("Ask @64")]);
});
