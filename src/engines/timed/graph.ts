import type { Budget } from "../../base/budget.js";

/** What an arc and its share of the analyses cost on the heap. */
const BYTES_AN_ARC = 96;
const ARCS_CLAIMED_AT_ONCE = 4096;

/** The recorded part of a zone graph. Nodes and arcs are numbered, and the arcs out of a node are consecutive. */
export class ZoneGraph {
  readonly sources: number[] = [];
  /** -1 for an arc into a dropped state. */
  readonly targets: number[] = [];
  readonly ordinals: number[] = [];
  /** The numbers of the planned edges of all arcs, end to end. */
  readonly edges: number[] = [];
  /** The arcs that set the watched clock. */
  readonly settings = new Set<number>();
  /** The kernel's address of each node. */
  readonly addresses = new Map<number, number>();
  private readonly firstEdges: number[] = [];
  private readonly firstArcs = new Map<number, number>();
  private claimed = 0;

  constructor(private readonly budget: Budget) {}

  get arcs(): number {
    return this.sources.length;
  }

  /** Adds an arc, whose edges are those that are pushed next. */
  addArc(source: number, sourceAddress: number, target: number, targetAddress: number, ordinal: number): void {
    if (this.arcs % ARCS_CLAIMED_AT_ONCE === 0) {
      this.budget.claim(ARCS_CLAIMED_AT_ONCE * BYTES_AN_ARC);
      this.claimed += ARCS_CLAIMED_AT_ONCE * BYTES_AN_ARC;
    }
    if (ordinal === 0) {
      this.firstArcs.set(source, this.arcs);
      this.addresses.set(source, sourceAddress);
    }
    if (target >= 0) this.addresses.set(target, targetAddress);
    this.sources.push(source);
    this.targets.push(target);
    this.ordinals.push(ordinal);
    this.firstEdges.push(this.edges.length);
  }

  arcsFrom(node: number): number[] {
    const arcs = [];
    for (let arc = this.firstArcs.get(node) ?? this.arcs; this.sources[arc] === node; arc++) arcs.push(arc);
    return arcs;
  }

  edgesOf(arc: number): number[] {
    return this.edges.slice(this.firstEdges[arc], this.firstEdges[arc + 1]);
  }

  /** The strongly connected components that hold a cycle, among some nodes and arcs (Tarjan, 1972). */
  *components(nodes: Set<number>, usable: (arc: number) => boolean): Iterable<Set<number>> {
    const order = new Map<number, number>();
    const open: number[] = [];
    const frameFor = (node: number): { node: number; arcs: number[]; low: number; loops: boolean } => {
      if (order.size % ARCS_CLAIMED_AT_ONCE === 0) this.budget.check();
      order.set(node, open.push(node) - 1);
      return { node, arcs: this.arcsFrom(node), low: open.length - 1, loops: false };
    };
    for (const root of nodes) {
      const frames = order.has(root) ? [] : [frameFor(root)];
      while (frames.length > 0) {
        const frame = frames.at(-1)!;
        const arc = frame.arcs.pop();
        if (arc !== undefined) {
          const target = this.targets[arc];
          if (!nodes.has(target) || !usable(arc)) continue;
          frame.loops ||= target === frame.node;
          if (order.has(target)) frame.low = Math.min(frame.low, order.get(target)!);
          else frames.push(frameFor(target));
          continue;
        }
        frames.pop();
        if (frame.low < order.get(frame.node)!) {
          frames.at(-1)!.low = Math.min(frames.at(-1)!.low, frame.low);
          continue;
        }
        const members = open.splice(frame.low);
        for (const member of members) order.set(member, Infinity);
        if (members.length > 1 || frame.loops) yield new Set(members);
      }
    }
  }

  /** A shortest sequence of usable arcs that starts at a node and ends with a wanted one. There must be one. */
  route(start: number, usable: (arc: number) => boolean, wanted: (arc: number) => boolean): number[] {
    const arrivals = new Map([[start, -1]]);
    for (const node of arrivals.keys()) {
      for (const arc of this.arcsFrom(node).filter(usable)) {
        if (wanted(arc)) {
          const route = [];
          for (let last = arc; last >= 0; last = arrivals.get(this.sources[last])!) route.push(last);
          return route.reverse();
        }
        if (!arrivals.has(this.targets[arc])) arrivals.set(this.targets[arc], arc);
      }
    }
    throw new Error("a component of the zone graph is not connected");
  }

  close(): void {
    this.budget.release(this.claimed);
    this.claimed = 0;
  }
}
