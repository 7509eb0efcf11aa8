import type { Passes } from "../../../base/budget.js";
import type { Reduction } from "../model.js";
import type { Graph, Node } from "./graph.js";

/** A rewriting that keeps soundness in both directions. */
export interface Rule {
  /** Its name in YAWL's analyser. */
  name: string;
  /** The kind of node that it is tried on. */
  at: "place" | "transition";
  /** Rewrites the graph around a node if the rule applies there, and tells whether it did. */
  apply(node: Node, graph: Graph): boolean;
}

/** No rule moves or compares more arcs than this in one step, which keeps the whole linear around wide splits. */
export const MOST_ARCS = 64;
const MOST_NODES_IN_ONE_PASS = 2000;

/** Applies the rules until none applies, and says what each did. */
export function* applyRules(graph: Graph, rules: Rule[]): Passes<Reduction["rules"]> {
  const tallies = rules.map(({ name }) => ({ rule: name, fired: 0, removed: 0 }));
  const worklist = new Worklist(rules);
  const isLarge = graph.places.length + graph.transitions.length > MOST_NODES_IN_ONE_PASS;
  graph.onChange = (node) => worklist.addAround(node);
  // A change can enable a rule further off than the worklist looks, so a sweep that removed anything is followed by another.
  for (let swept = -1; swept < graph.removed.length;) {
    swept = graph.removed.length;
    graph.places.concat(graph.transitions).forEach((node) => worklist.add(node));
    while (!worklist.isEmpty) {
      for (let index = 0; index < rules.length; index++) {
        worklist.drain(index, rules[index], graph, tallies[index]);
        if (isLarge) yield;
      }
    }
  }
  return tallies.filter(({ fired }) => fired > 0);
}

/** For each rule, the nodes that it has yet to look at. */
class Worklist {
  private readonly queues: Node[][];
  private readonly placeRules: number;
  private readonly transitionRules: number;

  constructor(rules: Rule[]) {
    const bitsOf = (kind: Rule["at"]): number =>
      rules.reduce((bits, { at }, index) => (at === kind ? bits | (1 << index) : bits), 0);
    this.queues = rules.map(() => []);
    this.placeRules = bitsOf("place");
    this.transitionRules = bitsOf("transition");
  }

  get isEmpty(): boolean {
    return this.queues.every((queue) => queue.length === 0);
  }

  add(node: Node): void {
    if (node.removed) return;
    let missing = (node.isPlace ? this.placeRules : this.transitionRules) & ~node.pending;
    node.pending |= missing;
    for (let rule = 0; missing !== 0; rule++, missing >>= 1) if (missing & 1) this.queues[rule].push(node);
  }

  /** A node that is left with one input or output may be the last link of a series. */
  addAround(node: Node): void {
    this.add(node);
    if (node.inputs.size === 1) this.add(node.inputs.first);
    if (node.outputs.size === 1) this.add(node.outputs.first);
  }

  /** Tries a rule on its nodes, those that are added meanwhile included. */
  drain(index: number, rule: Rule, graph: Graph, tally: Reduction["rules"][number]): void {
    const queue = this.queues[index];
    const before = graph.removed.length;
    for (const node of queue) {
      node.pending &= ~(1 << index);
      if (!node.removed && rule.apply(node, graph)) tally.fired++;
    }
    queue.length = 0;
    tally.removed += graph.removed.length - before;
  }
}
