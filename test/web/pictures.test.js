import fc from "fast-check";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { htmlFile, svgReportFile } from "../../src/report/files.js";
import { drawGraph } from "../../src/report/pictures/graph.js";
import { contains, padded } from "../../src/report/pictures/geometry.js";
import { arrange } from "../../src/report/pictures/layout.js";

const hostile = fc
  .array(
    fc.constantFrom(
      "<hostile ",
      "<hostile>",
      '" hostile="',
      "' hostile='",
      "&",
      "]]>",
      "\\",
      "\0",
      "\n",
      "__proto__",
      "a ",
    ),
    { maxLength: 5 },
  )
  .map((parts) => parts.join(""));
const shape = fc.constantFrom("place", "start", "end", "transition", "silent", "task", "state");

const graphs = fc
  .uniqueArray(
    fc.record({
      id: hostile,
      label: hostile,
      note: hostile,
      shape,
      group: fc.option(hostile, { nil: undefined, freq: 2 }),
    }),
    {
      selector: ({ id }) => id,
      minLength: 1,
      maxLength: 16,
      size: "max",
    },
  )
  .chain((nodes) => {
    const end = fc.constantFrom(...nodes.map(({ id }) => id));
    const edges = fc.array(fc.record({ from: end, to: end, label: hostile, weight: fc.nat() }));
    return fc.record({ kind: fc.constant("graph"), title: hostile, nodes: fc.constant(nodes), edges });
  });

/** A Report with the same text in every place that takes one. */
function reportWith(text, graph) {
  const step = { label: text, element: text, time: 2, tokens: { [text]: 2 }, values: { [text]: text } };
  const repairs = [{ description: text, edits: [], sound: true }];
  const finding = {
    code: text,
    severity: "error",
    message: text,
    elements: [text],
    witness: { steps: [step] },
    repairs,
  };
  return {
    file: text,
    warnings: [{ message: text }],
    assumptions: [text],
    settings: { [text]: text },
    results: [
      {
        property: text,
        scope: text,
        value: 1,
        interval: [0, "Infinity"],
        reason: text,
        method: text,
        findings: [finding],
      },
    ],
    figures: [
      graph,
      { kind: "table", title: text, columns: [text], rows: [[text], [1], [null]], heatMap: true },
      {
        kind: "series",
        title: text,
        xLabel: text,
        yLabel: text,
        lines: [{ name: text, points: [{ x: 1, y: 1, high: Infinity }] }],
      },
      { kind: "listing", title: text, notation: text, text },
    ],
  };
}

test("no text of a Report becomes markup, and no coordinate goes astray", async () => {
  const property = fc.asyncProperty(hostile, graphs, async (text, graph) => {
    const reports = [reportWith(text, graph)];
    const [html, svg] = [await htmlFile(reports, ""), await svgReportFile(reports)];
    new SaxesParser().write(svg).close();
    for (const file of [html, svg]) expect(file).not.toMatch(/<hostile|hostile=["']|NaN|undefined|="[^"]*,Infinity/);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a layout keeps nodes apart and in the picture, and every edge runs between its ends", async () => {
  const overlap = (one, other) =>
    one.x < other.x + other.width &&
    other.x < one.x + one.width &&
    one.y < other.y + other.height &&
    other.y < one.y + one.height;
  const property = fc.asyncProperty(graphs, async (graph) => {
    const arranged = await arrange(graph);
    const boxes = new Map(arranged.nodes.filter(({ symbol }) => !symbol).map(({ id, box }) => [id, box]));
    const { bounds } = drawGraph(arranged);
    for (const box of boxes.values()) {
      expect(contains(bounds, box)).toBe(true);
      expect([...boxes.values()].filter((other) => overlap(box, other))).toHaveLength(1);
    }
    expect(arranged.edges).toHaveLength(graph.edges.length);
    for (const { from, to, points } of arranged.edges) {
      expect(contains(padded(boxes.get(from), 4), points[0])).toBe(true);
      expect(contains(padded(boxes.get(to), 4), points.at(-1))).toBe(true);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 30 });
});

test("a crowded graph loses only its rarest edges, never a marked one, and says so", async () => {
  const nodes = ["a", "b"].map((id) => ({ id, label: id, shape: "state" }));
  const edges = Array.from({ length: 160 }, (_, weight) => ({ from: "a", to: "b", weight }));
  edges[0].emphasis = "added";
  const arranged = await arrange({ kind: "graph", title: "", nodes, edges });
  expect(arranged.remark).toBe("Left out as rare: 119 of 160 edges.");
  expect(
    arranged.edges
      .map(({ weight }) => weight)
      .sort((left, right) => left - right)
      .slice(0, 2),
  ).toEqual([0, 120]);
});

test("a graph too large to place is named as such", async () => {
  const nodes = Array.from({ length: 501 }, (_, index) => ({ id: `${index}`, label: "", shape: "place" }));
  expect(await arrange({ kind: "graph", title: "", nodes, edges: [] })).toMatchObject({
    nodes: [],
    remark: expect.stringContaining("too large"),
  });
});
