// A mined process tree as a BPMN diagram.
import { layoutProcess } from "bpmn-auto-layout";
import { InputError } from "../../base/errors.js";
import type { ProcessTree } from "../../engines/mining/process-tree.js";
import type { Contents, Written } from "../notation.js";
import { openingTag } from "../xml/outline.js";

export async function writeTree(contents: Contents & { tree?(): Promise<ProcessTree> }): Promise<Written> {
  if (!contents.tree) {
    throw new InputError("only a process tree can be written as BPMN; mine one with discover --miner inductive");
  }
  return { text: await layoutProcess(new TreeDiagram(await contents.tree()).xml) };
}

interface DrawnNode {
  id: string;
  tag: string;
  name?: string;
  /** Its `incoming` and `outgoing` children, without which the layout draws no edges. */
  incoming: string[];
  outgoing: string[];
}

/** Each operator becomes a pair of gateways, so the diagram is as sound as the tree. */
class TreeDiagram {
  private readonly nodes: DrawnNode[] = [];
  private readonly flows: string[] = [];

  constructor(tree: ProcessTree) {
    this.append(this.block(tree, this.add("startEvent")), "endEvent");
  }

  get xml(): string {
    const nodes = this.nodes.map(
      ({ id, tag, name, incoming, outgoing }) =>
        `${openingTag(tag, { id, name }, false)}${[...incoming, ...outgoing].join("")}</${tag}>`,
    );
    const root = {
      xmlns: "http://www.omg.org/spec/BPMN/20100524/MODEL",
      id: "definitions",
      targetNamespace: "urn:soundly",
    };
    return `${openingTag("definitions", root, false)}<process id="process">${[...nodes, ...this.flows].join("")}</process></definitions>`;
  }

  /** Draws a tree after a node, and gives the node that it ends with. */
  private block(tree: ProcessTree, before: DrawnNode): DrawnNode {
    if (tree.kind === "silent") return before;
    if (tree.kind === "activity") return this.append(before, "task", tree.name);
    if (tree.kind === "sequence") return tree.children.reduce((last, child) => this.block(child, last), before);
    const gateway = tree.kind === "parallel" ? "parallelGateway" : "exclusiveGateway";
    const first = this.append(before, gateway);
    if (tree.kind === "loop") {
      const [body, ...waysBack] = tree.children;
      const last = this.append(this.block(body, first), gateway);
      for (const way of waysBack) this.link(this.block(way, last), first);
      return last;
    }
    const ends = tree.children.map((child) => this.block(child, first));
    const last = this.add(gateway);
    for (const end of ends) this.link(end, last);
    return last;
  }

  private add(tag: string, name?: string): DrawnNode {
    const node = { id: `${tag}_${this.nodes.length + 1}`, tag, name, incoming: [], outgoing: [] };
    this.nodes.push(node);
    return node;
  }

  private append(before: DrawnNode, tag: string, name?: string): DrawnNode {
    const node = this.add(tag, name);
    this.link(before, node);
    return node;
  }

  private link(source: DrawnNode, target: DrawnNode): void {
    const id = `flow_${this.flows.length + 1}`;
    this.flows.push(openingTag("sequenceFlow", { id, sourceRef: source.id, targetRef: target.id }, true));
    source.outgoing.push(`<outgoing>${id}</outgoing>`);
    target.incoming.push(`<incoming>${id}</incoming>`);
  }
}
