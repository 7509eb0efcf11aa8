import { describe, expect, test } from "vitest";
import { check, explore, info } from "../../src/entries/node.js";
import { answers } from "../support/product.js";
import { yawl } from "./sketch.js";

const into = (...ids) => ids.map((id) => `<flowsInto><nextElementRef id="${id}"/></flowsInto>`).join("");
const task = (id, content) => `<task id="${id}">${content}</task>`;
const elements = (first, ...rest) =>
  `<processControlElements><inputCondition id="i">${into(first)}</inputCondition>
${rest.join("\n")}<outputCondition id="o"/></processControlElements>`;
const net = (id, calls, root = "") =>
  `<decomposition id="${id}" ${root}>${elements("T", task("T", `${into("o")}<decomposesTo id="${calls}"/>`))}</decomposition>`;
const file = (...specifications) =>
  `<specificationSet>${specifications.map((each) => `<specification uri="s">${each}</specification>`).join("")}</specificationSet>`;
const rootNet = (...parts) => file(`<rootNet id="main">${elements(...parts)}</rootNet>`);
const cancelsFlow = (from, to) =>
  `<removesTokensFromFlow><flowSource id="${from}"/><flowDestination id="${to}"/></removesTokensFromFlow>`;

describe("reading", () => {
  test("a Beta 2 net with implicit conditions, one of them a loop", async () => {
    const text = rootNet("A", task("A", into("B")), task("B", `${into("B", "o")}<split code="xor"/>`));
    expect(answers(await info(text), "main")).toMatchObject({ tasks: 2, conditions: 2, "implicit-conditions": 2 });
    expect(answers(await explore(text), "main").states).toBe(6);
  });

  test("flows whose ids would collide stay apart", async () => {
    const parts = [task("S", into("a_b", "a")), task("a_b", into("c")), task("a", into("b_c"))];
    const text = rootNet(
      "S",
      ...parts,
      task("c", into("J")),
      task("b_c", into("J")),
      task("J", `${into("o")}<join code="and"/>`),
    );
    const { figures, results } = await check(text, { draw: true, property: ["safe"] });
    expect(results[0].verdict).toBe("holds");
    expect(new Set(figures.at(-1).edges.flatMap(({ id }) => id ?? [])).size).toBe(6);
  });

  test("a cancelled flow loses its token, and one that does not exist is a warning", async () => {
    const cancelling = (from, to) =>
      rootNet(
        "S",
        task("S", into("A", "K")),
        task("A", into("o")),
        task("K", `${into("o")}<removesTokens id="A"/>${cancelsFlow(from, to)}`),
      );
    const formula = "E<> o == 1 && 'c{S_A}' == 1";
    const real = await check(cancelling("S", "A"), { property: [formula] });
    expect([real.results[0].verdict, real.warnings]).toEqual(["violated", []]);
    const unreal = await check(cancelling("A", "S"), { property: [formula] });
    expect([unreal.results[0].verdict, unreal.warnings]).toMatchObject(["holds", [{ element: "K", line: 4 }]]);
  });

  test("identical repeats are one element, and ids may be any text", async () => {
    const repeated = task("__proto__", into("1 #2"));
    const report = await check(rootNet("__proto__", repeated, repeated, task("1 #2", into("o"))));
    expect(answers(report, "main").sound).toBe("holds");
  });

  test("every net of every specification has a scope of its own", async () => {
    const report = await check(file(net("sub", "x") + net("top", "sub", 'isRootNet="true"'), net("top", "x")), {
      property: ["sound"],
    });
    expect(report.results.map(({ scope }) => scope)).toEqual(["top", "sub", "top_2"]);
  });

  test("the layout, with decimal commas", async () => {
    const bounds = (x) => `<attributes><bounds x="${x}" y="8,5" w="32" h="32"/></attributes>`;
    const layout = `<layout><specification id="sketch"><net id="main"><vertex id="i">${bounds("184,0")}</vertex>
      <container id="A"><vertex>${bounds("1.204,5")}</vertex><label>${bounds(0)}</label></container></net></specification></layout>`;
    const { figures } = await info(yawl("A: i -> o").replace("</specificationSet>", `${layout}$&`), { draw: true });
    const boxes = Object.fromEntries(figures[0].nodes.map(({ id, box }) => [id, box]));
    expect(boxes).toMatchObject({ i: { x: 184, y: 8.5, width: 32 }, A: { x: 1204.5 } });
  });
});

describe("structural findings", () => {
  const codesOf = async (text) =>
    (await check(text)).findings.map(({ code, scope, elements }) => `${code} ${scope} ${elements}`);

  test("elements off every path", async () => {
    const codes = await codesOf(yawl("A: i -> xor o,z", "B: y -> o"));
    expect(codes).toEqual(["unreachable main y,B", "dead-end main z"]);
  });

  test("flows into the start and out of the end", async () => {
    expect(await codesOf(yawl("A: i -> o", "B: o -> i"))).toEqual(["flow-into-start main B", "flow-out-of-end main B"]);
  });

  test("recursion, and a net that nothing calls", async () => {
    const codes = await codesOf(
      file(net("top", "a", 'isRootNet="true"') + net("a", "b") + net("b", "a") + net("c", "x")),
    );
    expect(codes).toEqual(["recursive-net a T", "recursive-net b T", "unused-net c "]);
  });
});

test.each([
  [rootNet("A", task("A", into("ghost"))), /'A' flows into 'ghost'/, 2],
  [rootNet("A", task("A", `${into("o")}<removesTokens id="ghost"/>`)), /'A' cancels 'ghost'/, 2],
  [rootNet("A", task("A", into("o")), task("A", into("A"))), /'A' is used twice/, 3],
  [rootNet("A", task("A", `${into("o")}<join code="nand"/>`)), /the join is 'nand'/, 2],
  [rootNet("A", "<task/>"), /lacks the attribute 'id'/, 2],
  [rootNet("A", task("A", into("o")), '<gateway id="g"/>'), /<gateway> is neither/, 3],
  [rootNet("o"), /put a task between them/, 1],
  [rootNet("A").replace('<outputCondition id="o"/>', ""), /no <outputCondition>/, 1],
  [file(""), /holds no net/, 1],
])("a faulty specification is refused with its place (%#)", async (text, message, line) => {
  expect((await check(text)).error).toMatchObject({ message: expect.stringMatching(message), line });
});
