import { expect, test } from "vitest";
import { check, convert, info } from "../../src/entries/node.js";
import { fuzz } from "../support/fuzz.js";
import { answers, example } from "../support/product.js";
import { model, refusal, report, result, results, simple } from "./support.js";

const STILL = simple("dtmc", 1, "[] true -> true;");

test.each([
  ["-2^2", 4],
  ["2^3^2", 512],
  ["7/2", 3.5],
  ["mod(s-1, 4)", 3],
  ["round(s-1.5)", -1],
  ["func(floor, 2.5) + log(8, 2)", 5],
  ["!s=1 & (false => false => false) ? 1 : 0", 1],
  ["s>0 & mod(7, s)=0 ? 1 : 2", 2],
])("%s is %d", async (expression, value) => {
  expect((await result(STILL, expression)).value).toBe(value);
});

test.each([
  [simple("dtmc", 1, "[] true -> (s'=s/2);"), /must be a whole number/, 4],
  [simple("dtmc", 1, "[] s -> true;"), /a guard must be a condition/, 4],
  [simple("dtmc", 1, "[] true -> (s'=s+1);"), /out of its range \[0..1\], in the state \(s=1\)/, 4],
  [simple("dtmc", 1, "[] true -> 1e-7 : (s'=1) + 1 : true;"), /add up to 1.0000001/, 4],
  [simple("dtmc", 1, "[] true -> 0.33333 : true + 0.33333 : true + 0.33333 : true;"), /add up to 0.99999/, 4],
  [simple("dtmc", 1, "[] true -> 0.5 : true + 0.499999 : true;"), /add up to 0.999999/, 4],
  [simple("dtmc", 1, "[] true -> [0.4,0.6] : true + [0.4,0.6] : true;"), /interval probabilities/, 4],
  [simple("dtmc", 1, "", "system m || m endsystem"), /twice/, 6],
  [simple("dtmc", 1, "", "module n endmodule system m endsystem"), /leaves out the module 'n'/, 6],
  [simple("ctmc", 1, "[] true -> s-1 : true;"), /rate is negative/, 4],
  [simple("dtmc", 1, "[] t=0 -> true;"), /'t' is no variable/, 4],
  [simple("dtmc", 1, "[] true -> true"), /expected/, 5],
  [simple("dtmc", 1, "[go] true -> (g'=true);", "global g : bool;"), /global/, 4],
  [simple("dtmc", 1, "", "formula a = b; formula b = a;"), /itself/, 6],
  [simple("dtmc", 1, "", "module n = m [ t=u ] endmodule"), /must rename/, 6],
  [simple("mdp", 1, ""), /MDP/, 1],
  [simple("pta", 1, ""), /PTA/, 1],
])("a faulty model is refused with its place: %#", async (text, message, line) => {
  expect(await refusal(text)).toMatchObject({
    message: expect.stringMatching(message),
    line,
    column: expect.any(Number),
  });
});

test.each([
  "P=? [ F<0 s=1 ]",
  "P=? [ F[2,1] s=1 ]",
  "P=? [ F<=0.5 s=1 ]",
  "P>2 [ F s=1 ]",
  'P=? [ F "none" ]',
  "R=? [ C<=1 ]",
  "F s=1",
  "P=? [ F 2147483647+(s+1)>0 ]",
])("%s is refused", async (property) => expect((await result(STILL, property)).error.message).toBeTypeOf("string"));

test.each([
  ["0.333333", "0.333333", "0.333333"],
  ["0.166667", "0.166667", "0.666667"],
  ["0.0333333", "0.133333", "0.833333"],
])("%s + %s + %s is 1 but for the rounding of its digits", async (...weights) => {
  const text = simple("dtmc", 3, `[] s=0 -> ${weights.map((each, to) => `${each}:(s'=${to + 1})`).join(" + ")};`);
  const sum = weights.reduce((total, each) => total + Number(each), 0);
  expect((await result(text, "P=? [ X s=1 ]")).value).toBeCloseTo(weights[0] / sum, 12);
});

const THREE = `ctmc
  module a x : bool; [go] !x -> 2 : (x'=true); endmodule
  module b y : bool; [go] !y -> 3 : (y'=true); endmodule
  module c z : bool; [run] !z -> 5 : (z'=true); endmodule
  rewards [go] true : 1; [run] true : 10; [] true : 100; endrewards`;

test.each([
  ["a || b || c", 6 / 11, 11],
  ["a ||| b ||| c", 2 / 10, 12],
  ["(a ||| b) |[go]| c {run<-go}", 10 / 25, 1],
  ["a / {go} || b || c", 2 / 10, 111],
  ["(a || b) / {go} || c {run<-go}", 6 / 11, 101],
  ["(a |[go]| c) || b", 0, 10],
])("system %s moves and earns as its terms say", async (system, chance, earned) => {
  const found = await results(`${THREE} system ${system} endsystem`, ["P=? [ X x ]", "R=? [ C ]"]);
  expect(found.map(({ value }) => value)).toEqual([expect.closeTo(chance, 12), expect.closeTo(earned, 9)]);
});

test("filters give the first value, the range, and a table in the order of the variables", async () => {
  const text = "dtmc module m s : [0..3] init 3; [] s>1 -> 0.5 : (s'=s-1) + 0.5 : (s'=0); endmodule";
  const chance = "P=? [ F s=1 ]";
  const { results: found, figures } = await report(text, [
    `filter(first, ${chance}, s>1)`,
    `filter(range, ${chance}, s>0)`,
    "P=? [ F s=1 {s>0}{min}{max} ]",
    `filter(print, ${chance})`,
    `filter(printall, ${chance}, s<2)`,
  ]);
  expect(found.map(({ value, interval }) => value ?? interval)).toEqual([0.5, [0.25, 1], [0.25, 1], 0.25, 0.25]);
  expect(figures.map(({ rows }) => rows.join(" "))).toEqual(["1,1 2,0.5 3,0.25", "0,0 1,1"]);
});

test("long tables and differences are no deeper than short ones", async () => {
  const table = Array.from({ length: 1000 }, (_, index) => `s<=${index} ? ${index * index} : `).join("");
  const text = simple("dtmc", 1000, "[] s<1000 -> (s'=s+1);");
  const found = await results(text, [`filter(forall, (${table} 1e6) = s*s)`, `s+5${"-1".repeat(1000)}`]);
  expect(found.map(({ verdict, value }) => verdict ?? value)).toEqual(["holds", -995]);
});

test("too many commands are refused before they are parsed or renamed", async () => {
  const copies = Array.from({ length: 200 }, (_, index) => `module m${index} = m [ s=s${index} ] endmodule`);
  for (const text of [
    simple("dtmc", 1, "->".repeat(20_001)),
    simple("dtmc", 1, "[] true -> true;".repeat(100), copies.join(" ")),
  ]) {
    expect((await refusal(text)).message).toBe("a chain may have at most 20,000 commands");
  }
});

test.each([
  ["variables", "x : [0..1];".repeat(5001), /at most 5,000 variables/],
  ["branches", `[] true -> ${"1 : (s'=0) + ".repeat(100_001)}`, /at most 100,000 branches/],
  ["terms", `[] ${"s+".repeat(1_000_001)}`, /at most 1,000,000 names, numbers and signs/],
])("too many %s are refused before the fault that follows them is parsed", async (_, body, message) => {
  expect((await refusal(simple("ctmc", 1, `${body} ?`))).message).toMatch(message);
});

test.each([
  ["a number with an exponent is one word", `[] ${"1.5e-9+".repeat(300_000)}`],
  ["a comment runs to the end of its line", `// \u2028${"->".repeat(20_001)}\n`],
  ["a quoted name may hold a quote", `"\\"${"->".repeat(20_001)}"`],
])("in counting towards the limits, %s", async (_, body) => {
  expect((await refusal(simple("ctmc", 1, `? ${body}`))).message).toMatch(/^expected/);
});

test("an initial distribution may mix constant terms, terms for one state, and terms that vary", async () => {
  const formula =
    "formula initial_probability = 0.05 + (s=1 & b ? 0.2 : 0) + s/10 + (b ? -0.05 : 0) + (s=0 ? 0.025 : 0);";
  const text = simple("dtmc", 9, "b : bool;", `init s=0 | s<3 | s=1 & b endinit ${formula}`);
  const found = await results(text, ["P=? [ F s=0 ]", "P=? [ F s=1 ]", "P=? [ F b ]"]);
  expect(found.map(({ value }) => value)).toEqual([0.1, 0.45, 0.525].map((truth) => expect.closeTo(truth, 12)));
});

test("the states of an init block are counted before they are made", async () => {
  const flags = Array.from({ length: 2000 }, (_, index) => `v${index} : bool;`).join("");
  const { reason } = await result(simple("dtmc", 1, flags, "init s=0 endinit"), "P>0 [ F s=1 ]");
  expect(reason).toBe("the init block allows more than 1,048,576 states");
});

test("oversized expressions are refused", async () => {
  const doubling = Array.from({ length: 40 }, (_, index) => `formula f${index + 1} = f${index} + f${index};`);
  expect((await refusal(`${STILL} formula f0 = s; ${doubling.join(" ")}`)).message).toMatch(/expands to more/);
  const copies = simple(
    "dtmc",
    1,
    "[] f15>0 -> true;".repeat(50),
    `formula f0 = s; ${doubling.slice(0, 15).join(" ")}`,
  );
  expect((await refusal(copies)).message).toMatch(/the model has more than 1,000,000 terms/);
  expect((await refusal(STILL, `s${"*s".repeat(5000)}`)).message).toMatch(/nested/);
  expect((await refusal(STILL, `${"(".repeat(9000)}s${")".repeat(9000)}`)).message).toMatch(/nested/);
});

test("renaming is simultaneous and reaches into formulas, with the old spellings", async () => {
  const text = `probabilistic\r\nprob p = 0.25; const n = 1; formula behind = x<=y;
    module a x : [0..n]; [go] behind & x=0 -> p : (x'=1) + 1-p : true; endmodule
    module b = a [ x=y, y=x ] endmodule`;
  expect((await result(text, "P=? [ X x=1 & y=1 ]")).value).toBe(1 / 16);
});

test("the rates of a blocked action are not judged", async () => {
  const text = `${simple("ctmc", 1, "[go] true -> 1/s : true; [] s=0 -> (s'=1);")} module n [go] s=1 -> true; endmodule`;
  expect((await result(text, "P=? [ F s=1 ]")).value).toBe(1);
});

test("a properties file declares constants and names, and a sweep gives a table, a series and CSV", async () => {
  const properties = new TextDecoder().decode(example("helpdesk.csl").content);
  let csv = "";
  const swept = await check(example("helpdesk.sm"), {
    properties,
    const: "agents=2:4",
    seed: 1,
    csv: (text) => (csv += text),
  });
  expect(swept.results).toHaveLength(9);
  expect(swept.figures.map(({ kind }) => kind)).toEqual(["table", "series", "series"]);
  expect(swept.figures[1].lines[0].points.map(({ x }) => x)).toEqual([2, 3, 4]);
  expect(
    csv
      .trim()
      .split("\n")
      .map((line) => line.split(",").at(-1))
      .slice(1),
  ).toEqual(["violated", "holds", "holds"]);
});

test.each(["exact", "sample"])("the %s engine shows a path for each outcome", async (engine) => {
  const { figures } = await check(example("approval.pm"), { property: ['P=? [ F "paid" ]'], engine, seed: 1 });
  expect(figures.map(({ witness }) => witness.steps.at(-1).values.stage)).toEqual([3, 4]);
});

test("info needs no constants", async () => {
  expect(answers(await info(example("helpdesk.sm")))).toMatchObject({
    type: "ctmc",
    modules: 2,
    commands: 5,
    "open-constants": 1,
  });
});

test("a written model reads back with the same answers, an initial distribution included", async () => {
  const text = simple(
    "dtmc",
    2,
    "[] s=1 -> 0.5 : (s'=2) + 1-(0.25+0.25) : (s'=s-(s-0));",
    "init s<2 endinit formula initial_probability = s=0 ? 0.2 : 0.8;",
  );
  let written = "";
  await convert(model(text), { to: "prism", output: (piece) => (written += piece) });
  for (const each of [text, written]) {
    expect(await results(each, ["P=? [ F s=2 ]", "P>0.3 [ F s=2 ]"])).toMatchObject([
      { value: 0.4 },
      { verdict: "holds" },
    ]);
  }
});

test("no damage to a model or its properties gives an internal error", async () => {
  const text = `${THREE} formula f = x ? min(1, 2) : 0.5e1; const int n = mod(7, 2); global g : [0..n] init 1;
    module d = c [ z=w ] endmodule label "l" = f>1; system (a ||| b) |[go]| c {run<-go} || d / {run} endsystem`;
  const properties = `const double t = 2; label "m" = !y; "p": P=? [ "m" U[1,t] "l" ]; R{1}<=5 [ C<=t ]; S=? [ z ]
    filter(print, P>0.5 [ G F x ], "init"); E [ F "p">0 ]; R=? [ F x {y}{max} ]`;
  await fuzz(text, 150, (mutant) => report(mutant, ["R=? [ F x ]", "P=? [ F<=3 x ]"], { timeout: 5 }));
  await fuzz(properties, 150, (mutant) => check(model(text), { properties: mutant, threads: 1, timeout: 5 }));
});
