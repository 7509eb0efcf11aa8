// A mined process tree as a BPMN diagram. Its blocks nest, so they can be laid out on a grid without crossings.
import { InputError } from "../../base/errors.js";
import type { Point } from "../../base/figure.js";
import type { ProcessTree } from "../../engines/mining/process-tree.js";
import type { Contents, Written } from "../notation.js";
import { openingTag } from "../xml/outline.js";

const COLUMN = 140;
const ROW = 110;
const SIZES = {
  task: { width: 100, height: 80 },
  exclusiveGateway: { width: 50, height: 50 },
  parallelGateway: { width: 50, height: 50 },
  startEvent: { width: 36, height: 36 },
  endEvent: { width: 36, height: 36 },
};
const ROOT = {
  xmlns: "http://www.omg.org/spec/BPMN/20100524/MODEL",
  "xmlns:bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
  "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
  "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
  id: "definitions",
  targetNamespace: "urn:soundly",
};

export async function writeTree(contents: Contents): Promise<Written> {
  if (!contents.tree) {
    throw new InputError("only a process tree can be written as BPMN; mine one with discover --miner inductive");
  }
  return { text: new TreeDiagram(await contents.tree()).xml };
}

interface GridNode extends Point {
  id: string;
  tag: keyof typeof SIZES;
  name?: string;
  incoming: string[];
  outgoing: string[];
}

/** A flow that has left a node and runs along the row `y`. The next node goes one column past `x`. */
interface Pen extends Point {
  from: GridNode;
  /** 1 to the right; -1 on the way back of a loop. */
  direction: number;
}

/** In columns and rows. A block is entered and left on its top row. */
function extentOf(tree: ProcessTree): { columns: number; rows: number } {
  if (!("children" in tree)) return { columns: Number(tree.kind === "activity"), rows: 1 };
  const parts = tree.children.map(extentOf);
  const total = (key: "columns" | "rows"): number => parts.reduce((sum, part) => sum + part[key], 0);
  const most = (key: "columns" | "rows"): number => parts.reduce((largest, part) => Math.max(largest, part[key]), 0);
  return tree.kind === "sequence"
    ? { columns: total("columns"), rows: most("rows") }
    : { columns: most("columns") + 2, rows: total("rows") };
}

/** Each operator becomes a pair of gateways, so the diagram is as sound as the tree. */
class TreeDiagram {
  private readonly nodes: GridNode[] = [];
  private readonly flows: { id: string; source: GridNode; target: GridNode; points: Point[] }[] = [];

  constructor(tree: ProcessTree) {
    const start = this.add("startEvent", { x: COLUMN, y: ROW });
    this.append(this.block(tree, { ...start, from: start, direction: 1 }), "endEvent");
  }

  get xml(): string {
    const leaf = (name: string, numbers: object): string =>
      openingTag(name, Object.fromEntries(Object.entries(numbers).map(([key, value]) => [key, String(value)])), true);
    const drawn = (kind: string, id: string, content: string, isMarkerVisible?: string): string =>
      `      ${openingTag(kind, { id: `${id}_di`, bpmnElement: id, isMarkerVisible }, false)}${content}</${kind}>`;
    return [
      '<?xml version="1.0" encoding="UTF-8"?>',
      openingTag("definitions", ROOT, false),
      '  <process id="process">',
      ...this.nodes.map(
        ({ id, tag, name, incoming, outgoing }) =>
          `    ${openingTag(tag, { id, name }, false)}${[...incoming, ...outgoing].join("")}</${tag}>`,
      ),
      ...this.flows.map(
        ({ id, source, target }) => `    ${leaf("sequenceFlow", { id, sourceRef: source.id, targetRef: target.id })}`,
      ),
      "  </process>",
      '  <bpmndi:BPMNDiagram id="diagram">',
      '    <bpmndi:BPMNPlane id="plane" bpmnElement="process">',
      ...this.nodes.map(({ id, tag, x, y }) => {
        const { width, height } = SIZES[tag];
        const bounds = leaf("dc:Bounds", { x: x - width / 2, y: y - height / 2, width, height });
        return drawn("bpmndi:BPMNShape", id, bounds, tag === "exclusiveGateway" ? "true" : undefined);
      }),
      ...this.flows.map(({ id, points }) =>
        drawn("bpmndi:BPMNEdge", id, points.map((point) => leaf("di:waypoint", point)).join("")),
      ),
      "    </bpmndi:BPMNPlane>",
      "  </bpmndi:BPMNDiagram>",
      "</definitions>\n",
    ].join("\n");
  }

  private block(tree: ProcessTree, pen: Pen): Pen {
    if (tree.kind === "silent") return pen;
    if (tree.kind === "activity") return this.append(pen, "task", tree.name);
    if (tree.kind === "sequence") return tree.children.reduce((moved, child) => this.block(child, moved), pen);
    const { direction, y: top } = pen;
    const tag = tree.kind === "parallel" ? "parallelGateway" : "exclusiveGateway";
    const first = this.append(pen, tag).from;
    const last = this.add(tag, { x: pen.x + direction * extentOf(tree).columns * COLUMN, y: top });
    let y = top;
    for (const child of tree.children) {
      const isWayBack = tree.kind === "loop" && y !== top;
      const [from, to] = isWayBack ? [last, first] : [first, last];
      this.link(this.block(child, { from, x: from.x, y, direction: isWayBack ? -direction : direction }), to);
      y += extentOf(child).rows * ROW;
    }
    return { from: last, x: last.x, y: top, direction };
  }

  private add(tag: GridNode["tag"], { x, y }: Point, name?: string): GridNode {
    const node = { id: `${tag}_${this.nodes.length + 1}`, tag, name, x, y, incoming: [], outgoing: [] };
    this.nodes.push(node);
    return node;
  }

  private append(pen: Pen, tag: GridNode["tag"], name?: string): Pen {
    const node = this.add(tag, { x: pen.x + pen.direction * COLUMN, y: pen.y }, name);
    this.link(pen, node);
    return { ...pen, from: node, x: node.x };
  }

  /** A node on the pen's row is met at its side, and a gateway above that row at its bottom corner. */
  private link({ from: source, y, direction }: Pen, target: GridNode): void {
    const approach = ({ tag, x, y: row }: GridNode, side: number): Point[] =>
      row === y
        ? [{ x: x + (side * SIZES[tag].width) / 2, y }]
        : [
            { x, y: row + SIZES[tag].height / 2 },
            { x, y },
          ];
    const id = `flow_${this.flows.length + 1}`;
    this.flows.push({
      id,
      source,
      target,
      points: [...approach(source, direction), ...approach(target, -direction).reverse()],
    });
    source.outgoing.push(`<outgoing>${id}</outgoing>`);
    target.incoming.push(`<incoming>${id}</incoming>`);
  }
}
