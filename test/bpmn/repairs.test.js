import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check } from "../../build/node.js";
import { parseDocument } from "../../src/languages/bpmn/document.js";
import { answers, example } from "../support/product.js";
import { yawl } from "../workflows/sketch.js";
import { diagrams } from "./random-diagrams.js";
import { bpmn, xmlOf } from "./sketch.js";

async function repair(input, options) {
  let text;
  const report = await check(input, { ...options, repaired: (piece) => (text = piece) });
  return {
    report,
    text,
    repairs: report.results.flatMap(({ findings = [] }) => findings.flatMap(({ repairs = [] }) => repairs)),
  };
}

describe("the smallest repair comes first, and the written diagram is sound", () => {
  test.each([
    [
      ["start s > xor x > task a > and j > end e", "x > task b > j"],
      "make the parallel gateway 'j' an exclusive gateway",
    ],
    [
      ["start s > or x > task a > and j > end e", "x > task b > j"],
      "make the parallel gateway 'j' an inclusive gateway",
    ],
    [
      ["start s > and g > task a > task c > end e", "g > task b > c"],
      "join the flows into the task 'c' with a parallel gateway",
    ],
    [
      ["start s > and g > xor x > task a > and j > end e", "x > task b > j", "g > task c > j"],
      "merge the flows from the task 'a' and the task 'b' into the parallel gateway 'j' with an exclusive gateway",
    ],
    [
      ["start s > task a > and j > end e", "boundary t on=timer at=a keeps > j"],
      "make the parallel gateway 'j' an inclusive gateway",
    ],
    [["start s > xor m > task a > m"], "add a way out of the loop at the exclusive gateway 'm'"],
    [["start s > task a", "task b > end e"], "add a flow from the task 'a' to the task 'b'"],
    [
      [
        "start s > xor x > task a > end e",
        "x > task b > e",
        "Q: start t > xor y > receive c > end f",
        "Q: y > receive d > f",
        "a ~ c",
        "b ~ d",
      ],
      "make the exclusive gateway 'y' an event-based gateway",
    ],
    [
      ["start s > xor x > task a > end e", "x > e", "Q: start t > catch r on=message > end f", "a ~ r"],
      "give the event 'r' a timeout that ends its branch",
    ],
    [
      ["start s > xor x > task a > end e", "x > e", "Q: start t > receive r > end f", "a ~ r"],
      "give the task 'r' a timeout that ends its branch",
    ],
    [
      ["start s > xor x > task a > and j > and g > task c > xor m > end e", "x > task b > j", "g > task d > m"],
      "make the parallel gateway 'j' an exclusive gateway, and make the exclusive gateway 'm' a parallel gateway",
    ],
  ])("%# %j", async (lines, description) => {
    const { repairs, text } = await repair(bpmn(...lines));
    expect(repairs[0]).toMatchObject({ description, sound: true });
    expect(answers(await check(text)).sound).toBe("holds");
  });
});

test("the repaired file differs only where the repair does", async () => {
  const text = example("shipping.bpmn")
    .content.toString()
    .replace('name="Ship">', 'name="Ship" xmlns:v="urn:v" v:cost="3"><!-- keep -->');
  const changed = text
    .replaceAll("parallelGateway", "exclusiveGateway")
    .replace('bpmnElement="ship"', '$& isMarkerVisible="true"');
  expect((await repair(text)).text).toBe(changed);
});

test("a loose flow is attached where it was drawn to, and new elements get shapes and edges", async () => {
  const sound = example("shipping.bpmn").content.toString().replaceAll("parallelGateway", "exclusiveGateway");
  const loose = await repair(sound.replace(' targetRef="reorder"', ""));
  expect(loose.repairs[0].edits).toEqual([
    { kind: "reconnect", element: "inStock_reorder", source: "inStock", target: "reorder" },
  ]);
  const two = await repair(sound.replace(' targetRef="reorder"', "").replace(' targetRef="pick"', ""));
  expect(two.repairs[0]).toMatchObject({
    sound: true,
    edits: [
      { kind: "reconnect", element: "inStock_pick", source: "inStock", target: "pick" },
      { kind: "reconnect", element: "inStock_reorder", source: "inStock", target: "reorder" },
    ],
  });

  const { text } = await repair(
    sound
      .replace(/exclusiveGateway( id="inStock".*?)exclusiveGateway/s, "task$1task")
      .replace(/exclusiveGateway/g, "task"),
  );
  const { warnings, elements, tags } = await parseDocument(text, { withLayout: true });
  const drawn = tags.map(({ attributes }) => attributes.bpmnElement);
  expect(warnings).toEqual([]);
  expect(drawn).toEqual(expect.arrayContaining(["Gateway_repair1", "Flow_repair1"]));
  expect(elements.get("Gateway_repair1").incoming.map(({ id }) => id)).toEqual(["pick_ship", "reorder_ship"]);
  expect(elements.get("ship").incoming.map(({ id }) => id)).toEqual(["Flow_repair1"]);
});

test("no repairs are sought if that is turned off", async () => {
  expect(await repair(example("shipping.bpmn"), { repairs: false })).toMatchObject({ text: undefined, repairs: [] });
});

test("the repaired text of a random diagram breaks nothing that held", async () => {
  let repaired = 0;
  const isNoWorse = async (drawing) => {
    const { report, text, repairs } = await repair(xmlOf(drawing), { timeout: 0.2 });
    expect(report.error).toBeUndefined();
    if (text === undefined) return;
    repaired++;
    const [before, after] = [answers(report), answers(await check(text, { repairs: false, timeout: 0.2 }))];
    for (const property of ["option-to-complete", "proper-completion", "no-dead-tasks", "safe"]) {
      if (before[property] === "holds") expect(after[property], property).not.toBe("violated");
    }
    if (repairs.some(({ sound }) => sound)) expect(after.sound).not.toBe("violated");
  };
  await fc.assert(fc.asyncProperty(diagrams, isNoWorse), { seed: 6, numRuns: 25, endOnFailure: true });
  expect(repaired).toBeGreaterThan(3);
});

test.each([
  [["A: i -> xor a,b", "J: a,b -> o"], "make the join of 'J' an XOR-join"],
  [["A: i -> a,b", "J: xor a,b -> o"], "make the join of 'J' an AND-join"],
  [["A: i -> or a,b", "B: a -> c", "C: b -> d", "J: xor c,d -> o"], "make the split of 'A' an XOR-split"],
])("the joins and splits of YAWL are repaired in the same way: %j", async (lines, description) => {
  const { repairs, text } = await repair({ name: "net.yawl", content: yawl(...lines) });
  expect(repairs).toContainEqual(expect.objectContaining({ description, sound: true }));
  expect((await check(text, { property: ["sound"] })).results).toMatchObject([{ verdict: "holds" }]);
});
