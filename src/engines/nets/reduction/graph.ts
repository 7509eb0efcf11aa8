// The graph that reduction rules rewrite. It serves reset nets and YAWL nets alike: a place is a condition, and a
// transition is a task.

export type Routing = "and" | "or" | "xor";

/** A set of nodes, with a checksum by which two unequal sets are nearly always told apart at once. */
class Neighbours {
  checksum = 0;
  /** The member, if there is exactly one. That is the usual case, and needs no Set. */
  only: Node | undefined = undefined;
  private several: Set<Node> | undefined = undefined;

  get size(): number {
    return this.several ? this.several.size : Number(this.only !== undefined);
  }

  get first(): Node {
    return this.only ?? this.several!.values().next().value!;
  }

  /** A copy, which stays as it is while the graph changes. */
  all(): Node[] {
    return this.only ? [this.only] : this.several ? [...this.several] : [];
  }

  has(node: Node): boolean {
    return this.several ? this.several.has(node) : this.only === node;
  }

  every(test: (node: Node) => boolean): boolean {
    if (!this.several) return !this.only || test(this.only);
    for (const node of this.several) if (!test(node)) return false;
    return true;
  }

  equals(other: Neighbours): boolean {
    return this.size === other.size && this.checksum === other.checksum && this.every((node) => other.has(node));
  }

  add(node: Node): void {
    this.checksum ^= node.key;
    if (this.only) this.several = new Set<Node>().add(this.only);
    this.only = this.several ? undefined : node;
    this.several?.add(node);
  }

  delete(node: Node): void {
    this.checksum ^= node.key;
    this.only = undefined;
    this.several?.delete(node);
    if (this.several?.size !== 1) return;
    this.only = this.first;
    this.several = undefined;
  }
}

export class Node {
  readonly inputs = new Neighbours();
  readonly outputs = new Neighbours();
  readonly cancels = new Neighbours();
  readonly cancelledBy = new Neighbours();
  /** Its share in checksums. */
  readonly key: number;
  join: Routing = "and";
  split: Routing = "and";
  /** Set on the start and the ends, which no rule removes. */
  fixed = false;
  removed = false;
  /** For a removed transition: it could have fired exactly if one of these can. */
  heirs: Node[] | undefined;
  /** Whether an OR-join that was fused away lies in this node or on a way into it. */
  hidesOrJoin = false;
  /** Whether it lay on a cycle at the outset. Only rules for OR-joins ask. */
  onCycle = false;
  /** A bit for each rule that has yet to look at it. */
  pending = 0;

  /** `index` is its number among the places, or among the transitions, of the unreduced net. */
  constructor(
    readonly isPlace: boolean,
    readonly index: number,
  ) {
    const bits = Math.imul(2 * index + Number(isPlace) + 1, 0x9e3779b1);
    const mixed = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
    this.key = (mixed ^ (mixed >>> 13)) >> 2;
  }

  /** With one input, all kinds of join are the same. */
  joinsAs(routing: Routing): boolean {
    return this.join === routing || this.inputs.size === 1;
  }

  splitsAs(routing: Routing): boolean {
    return this.split === routing || this.outputs.size === 1;
  }

  /** Whether whatever cancels one of the two cancels the other. */
  sharesRegions(other: Node): boolean {
    return this.cancelledBy.equals(other.cancelledBy);
  }
}

export class Graph {
  readonly places: Node[];
  readonly transitions: Node[];
  /** In the order of their removal. */
  readonly removed: Node[] = [];
  /** Told of each node whose arcs change. */
  onChange: (node: Node) => void = () => {};

  /** `hasTasks` says that transitions take time, and can be cancelled meanwhile. */
  constructor(
    places: number,
    transitions: number,
    readonly hasTasks: boolean,
  ) {
    this.places = Array.from({ length: places }, (_, index) => new Node(true, index));
    this.transitions = Array.from({ length: transitions }, (_, index) => new Node(false, index));
  }

  /** The arc must be new. */
  link(from: Node, to: Node): void {
    from.outputs.add(to);
    to.inputs.add(from);
    this.onChange(from);
    this.onChange(to);
  }

  cancel(transition: Node, cancelled: Node): void {
    transition.cancels.add(cancelled);
    cancelled.cancelledBy.add(transition);
  }

  /** Takes a node out with all its arcs. `into` is what stands for it from now on. */
  remove(node: Node, into: Node[], heirs?: Node[]): void {
    node.removed = true;
    node.heirs = heirs;
    this.removed.push(node);
    if (node.hidesOrJoin) for (const other of into) other.hidesOrJoin = true;
    this.detach(node, node.inputs, "outputs");
    this.detach(node, node.outputs, "inputs");
    this.detach(node, node.cancels, "cancelledBy");
    this.detach(node, node.cancelledBy, "cancels");
  }

  private detach(node: Node, neighbours: Neighbours, side: "inputs" | "outputs" | "cancels" | "cancelledBy"): void {
    for (const neighbour of neighbours.all()) {
      neighbour[side].delete(node);
      this.onChange(neighbour);
    }
  }

  /**
   * Whether the graph has the shape that every rule relies on: nothing flows into the start or out of an end, no end is
   * cancelled, and each transition has inputs and outputs. A token left beside an end then never goes away, so with one
   * end, the option to complete implies proper completion.
   */
  isWorkflow(start: Node, ends: Node[]): boolean {
    return (
      start.inputs.size === 0 &&
      !ends.includes(start) &&
      ends.every((end) => end.outputs.size + end.cancelledBy.size === 0) &&
      this.transitions.every(({ inputs, outputs }) => inputs.size > 0 && outputs.size > 0)
    );
  }

  /** For each transition of the unreduced net, the remaining ones of which one can fire exactly if it could. */
  survivors(): Node[][] {
    const survivors = this.transitions.map((transition) => (transition.removed ? [] : [transition]));
    for (const { heirs, index } of this.removed.toReversed()) {
      if (!heirs) continue;
      survivors[index] = unionOf(heirs.map((heir) => survivors[heir.index]));
    }
    return survivors;
  }
}

export const remaining = (nodes: Node[]): Node[] => nodes.filter(({ removed }) => !removed);

/** The union of lists. It is one of them if all are that one, which lets a well-reduced net do with a few lists. */
export function unionOf(lists: Node[][]): Node[] {
  return lists.length > 0 && lists.every((list) => list === lists[0]) ? lists[0] : [...new Set(lists.flat())];
}
