// The host's side of assembly/saturate.
import { LimitReached } from "../../../base/errors.js";
import { startKernel } from "../../../runtime/kernel.js";
import type { Context } from "../../../runtime/platform.js";
import { Workspace } from "../../../runtime/workspace.js";
import type { Slices } from "../inquiry.js";
import { IDENTITY, NOTHING, type Relation } from "./relations.js";

interface Kernel {
  placeFrames(region: number): void;
  startArena(start: number): void;
  placeTables(tables: number, slots: number): void;
  reserve(bytes: number): number;
  intern(edges: number, size: number): number;
  combineSets(operation: number, left: number, right: number): number;
  image(level: number, relation: number, set: number): number;
  saturate(level: number, set: number): number;
  saturateBackwards(level: number, set: number, within: number): number;
  grantEffort(steps: number): void;
  effortLeft(): number;
  lastInterruption(): number;
  nodeCount(): number;
  evictionCount(): number;
}

/** A set of markings of the places up to some level. Equal sets are equal numbers. */
export type Node = number;

export const EMPTY: Node = 0;
const TERMINAL: Node = 1;
const INTERRUPTED = 2;
const INTERRUPTIONS = ["effort", "room", "counts"] as const;
const OPERATIONS = { union: 0, intersection: 1, difference: 2 };

/** About 10 ms of the kernel's steps. */
const SLICE_EFFORT = 1_000_000;
/** What a call from the host costs, in those steps. */
const CALL_EFFORT = 100;
const FIRST_SLOTS = 1 << 12;
const SLOT_BYTES = 20;
const ARENA_BYTES_PER_SLOT = 32;
/** A cache that keeps losing results grows, until it has this many slots for each node. */
const MOST_SLOTS_PER_NODE = 8;
const WORD = 4;
const FRAME_BYTES = 64;

export class Diagrams {
  private readonly addresses = new Map<Relation, number>([[IDENTITY, 0]]);
  private readonly frames: number;
  private readonly edge: number;
  private readonly arena: number;
  private slots = FIRST_SLOTS / 2;
  private bytes = 0;
  private words = new Uint32Array();

  private constructor(
    private readonly kernel: Kernel,
    private readonly workspace: Workspace,
    levels: number,
  ) {
    this.frames = workspace.allocate((levels + 1) * FRAME_BYTES);
    this.edge = workspace.allocate(2 * WORD);
    this.arena = workspace.allocate(0);
    kernel.placeFrames(this.frames);
    kernel.startArena(this.arena);
    kernel.grantEffort(SLICE_EFFORT);
    this.grow();
  }

  static async open(levels: number, { platform, budget }: Context): Promise<Diagrams> {
    const module = await platform.loadKernel("saturate");
    const workspace = new Workspace(budget);
    try {
      return new Diagrams(startKernel<Kernel>(module, workspace), workspace, levels);
    } catch (error) {
      workspace.close();
      throw error;
    }
  }

  /** Sets what saturation fires: by level, the transitions whose highest place lies there. */
  setTransitions(byLevel: Relation[][]): void {
    byLevel.forEach((relations, level) => {
      const cases = relations.flatMap((relation) => relation.cases);
      const address = cases.length > 0 ? this.addressOf({ id: -1, level, cases }) : 0;
      this.words[(this.frames + level * FRAME_BYTES) / WORD] = address;
    });
  }

  /** The set of one marking, given by level from 1 up. */
  singleton(tokens: number[]): Node {
    return tokens.slice(1).reduce((child, count) => {
      this.words.set([count, child], this.edge / WORD);
      return this.withRoom(() => this.kernel.intern(this.edge, 1));
    }, TERMINAL);
  }

  combine(operation: keyof typeof OPERATIONS, left: Node, right: Node): Slices<Node> {
    return this.inSlices(() => this.kernel.combineSets(OPERATIONS[operation], left, right));
  }

  image(level: number, relation: Relation, set: Node): Slices<Node> {
    const address = relation === NOTHING ? undefined : this.addressOf(relation);
    return this.inSlices(() => (address === undefined ? EMPTY : this.kernel.image(level, address, set)));
  }

  /** What the transitions up to this level can reach from the set. */
  saturate(level: number, set: Node): Slices<Node> {
    return this.inSlices(() => this.kernel.saturate(level, set));
  }

  /** The markings of `within` that can reach the set. `within` holds the set, and no transition leaves it. */
  saturateBackwards(level: number, set: Node, within: Node): Slices<Node> {
    return this.inSlices(() => this.kernel.saturateBackwards(level, set, within));
  }

  /** A node's edges as pairs of a count and a child, valid until the next operation. */
  edgesOf(node: Node): Uint32Array {
    const first = node / WORD + 2;
    return this.words.subarray(first, first + 2 * this.words[first - 1]);
  }

  childOf(node: Node, tokens: number): Node {
    const first = node / WORD + 2;
    for (let at = first; node !== EMPTY && at < first + 2 * this.words[first - 1]; at += 2) {
      if (this.words[at] === tokens) return this.words[at + 1];
    }
    return EMPTY;
  }

  close(): void {
    this.workspace.close();
  }

  private async *inSlices(operation: () => number): Slices<Node> {
    const { kernel } = this;
    for (;;) {
      const result = this.withRoom(operation);
      kernel.grantEffort(kernel.effortLeft() - CALL_EFFORT);
      if (kernel.effortLeft() < 0) {
        const nodes = kernel.nodeCount();
        yield { activity: "saturating", done: nodes, unit: "nodes" };
        kernel.grantEffort(SLICE_EFFORT);
        const thrashes = kernel.evictionCount() > this.slots && this.slots < MOST_SLOTS_PER_NODE * nodes;
        if (thrashes && 4 * this.bytes < this.workspace.bytesLeft) this.grow();
      }
      if (result !== INTERRUPTED) return result;
    }
  }

  private withRoom(operation: () => number): number {
    for (;;) {
      const result = operation() >>> 0;
      const reason = result === INTERRUPTED && INTERRUPTIONS[this.kernel.lastInterruption()];
      if (reason === "counts") throw new LimitReached("size", "a place takes too many counts for a decision diagram");
      if (reason !== "room") return result;
      this.grow();
    }
  }

  // The arena spreads over the old tables, and the new ones follow it.
  private grow(): void {
    const slots = 2 * this.slots;
    const arenaBytes = slots * ARENA_BYTES_PER_SLOT;
    const bytes = arenaBytes + slots * SLOT_BYTES;
    this.workspace.grow(this.arena, this.bytes, bytes);
    this.kernel.placeTables(this.arena + arenaBytes, slots);
    this.slots = slots;
    this.bytes = bytes;
    this.words = new Uint32Array(this.workspace.memory.buffer);
  }

  private addressOf(relation: Relation): number {
    let address = this.addresses.get(relation);
    if (address !== undefined) return address;
    const words = [relation.level, relation.cases.length];
    for (const { least, most, resets, add, next } of relation.cases) {
      words.push(least, most, resets ? 0 : -1, add, this.addressOf(next));
    }
    address = this.withRoom(() => this.kernel.reserve(Math.ceil(words.length / 2) * 2 * WORD));
    this.words.set(words, address / WORD);
    this.addresses.set(relation, address);
    return address;
  }
}
