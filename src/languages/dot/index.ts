// A reference graph in the language of Graphviz, read by Graphviz itself.
import { instance } from "@viz-js/viz";
import { InputError, isStackOverflow } from "../../base/errors.js";
import { grouped } from "../../base/wording.js";
import type { ReferenceGraph } from "../../engines/simulation/diff/reference.js";
import type { Contents } from "../notation.js";
import { checkLength } from "../parse.js";
import type { Source } from "../source.js";
import { edgesBetweenGroups } from "./groups.js";

export interface GraphContents extends Contents {
  reference: ReferenceGraph;
}

/** The parts of the "dot_json" output that are read. Subgraphs come before nodes. */
interface Parsed {
  directed: boolean;
  _subgraph_cnt: number;
  objects?: { name: string; label?: string }[];
  edges?: { tail: number; head: number; label?: string }[];
}

const MOST_MEGABYTES = 1;
const MOST_PAIRS = 100_000;
/** RisQFLan and QFLan write an edge's weight after its action. */
const WEIGHTED = /^(.*\S)\s*,\s*(\d+(?:\.\d+)?(?:e[+-]?\d+)?)$/is;

export async function read(source: Source): Promise<GraphContents> {
  const { objects = [], edges = [], _subgraph_cnt: subgraphs } = await parseDot(await source.text());
  const names = objects.map(({ name, label }) => (label && label !== "\\N" ? label : name));
  const reference: ReferenceGraph = {
    nodes: names.slice(subgraphs),
    edges: edges.map(({ tail, head, label = "" }) => {
      const [, action = label.trim(), weight] = WEIGHTED.exec(label.trim()) ?? [];
      return {
        from: names[tail],
        to: names[head],
        action: action || undefined,
        weight: weight ? Number(weight) : undefined,
      };
    }),
  };
  if (edges.length === 0) throw new InputError("the graph has no edge");
  const counts = { nodes: reference.nodes.length, edges: edges.length };
  return {
    notes: {},
    reference,
    summary: () => ({ results: Object.entries(counts).map(([property, value]) => ({ property, value })) }),
  };
}

async function parseDot(text: string): Promise<Parsed> {
  checkLength(text, MOST_MEGABYTES, "a reference graph");
  if (edgesBetweenGroups(text) > MOST_PAIRS)
    throw new InputError(`edges between groups may stand for at most ${grouped(MOST_PAIRS)} edges`);
  // This engine takes every node as placed at the origin, so nothing is laid out.
  const options = {
    format: "dot_json",
    engine: "nop2",
    nodeAttributes: { pos: "0,0" },
    graphAttributes: { splines: "none" },
  };
  const { output, errors } = await instance()
    .then((graphviz) => graphviz.render(text.replace(/\r\n?/g, "\n"), options))
    .catch((error: unknown) => {
      const hasOverflowed = error instanceof WebAssembly.RuntimeError || isStackOverflow(error);
      throw hasOverflowed ? new InputError("the graph is too large or nested too deeply") : error;
    });
  if (output === undefined) {
    const { message = "there is no graph" } = errors.find(({ level }) => level === "error") ?? {};
    const line = /line (\d+)/.exec(message)?.[1];
    throw new InputError(message, line ? { line: Number(line) } : {});
  }
  const parsed = JSON.parse(output) as Parsed;
  if (!parsed.directed) throw new InputError("a reference graph must be a digraph");
  return parsed;
}
