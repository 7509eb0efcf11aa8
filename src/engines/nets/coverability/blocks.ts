// Finds the well-structured parts of a net, where an OR-join's look-ahead can be read off without a search.
//
// A thread is a set of places among which a token just moves. A block is a fork and a join with threads between them that
// nothing else enters or leaves; those of an OR-join must also be tidy. A block passes on at most the token that entered,
// and is empty afterwards, so it merges with its surroundings into one larger thread. So does a race: a fork whose
// threads each end in a step that empties all the others.
import type { Passes } from "../../../base/budget.js";
import { inputsOf, type Net, outputsOf, type Transition } from "../net.js";
import { type PlaceGraph, placeGraph } from "./place-graph.js";

export interface Blocks {
  /**
   * For OR-joins in a thread that never holds two tokens: by input, the places whose tokens it waits for. It is exact in
   * reachable markings.
   */
  awaited: Map<number, number[][]>;
  /** Inputs of AND-joins that can be marked just as often as another input, so that a look-ahead need not follow them. */
  redundant: Set<number>;
}

interface Thread {
  places: number[];
  /** The transitions that add tokens from outside, and those that take tokens out. */
  entries: Set<number>;
  exits: Set<number>;
  tokens: number;
  /** Whether a token in it can always go on, and neither resets nor is reset. */
  tidy: boolean;
  /** Whether it holds a race, or an AND-block with an untidy branch, where a token may be held up for good. */
  obstructed: boolean;
  orJoins: OrJoin[];
}

interface OrJoin {
  transition: number;
  /** The places that lead to each input. Absent if all inputs lie in one thread. */
  branches?: number[][];
  /** The other branches of the OR-blocks around it that lie on a cycle. A look-ahead lets their tokens come round. */
  siblings: number[][];
}

const known = new WeakMap<Net, Blocks>();

export function* blocksOf(net: Net): Passes<Blocks> {
  if (!known.has(net)) known.set(net, yield* findBlocks(net));
  return known.get(net)!;
}

function* findBlocks(net: Net): Passes<Blocks> {
  const graph = yield* placeGraph(net);
  yield;
  const threads = new Threads(net, graph);
  const plain = [...net.transitions.keys()].filter((index) => isPlain(net.transitions[index]));
  // A step that resets may end a race, which cannot be told once that step has joined two threads.
  const rest = yield* leftBy(plain, (index) =>
    net.transitions[index].reset?.length ? threads.absorbRace(index) : threads.absorb(index),
  );
  yield* leftBy(rest, (index) => threads.absorb(index));
  const awaited = new Map<number, number[][]>();
  for (const { entries, tokens, obstructed, orJoins } of new Set(threads.of)) {
    if (entries.size > 0 || tokens > 1) continue;
    for (const { transition, branches, siblings } of orJoins) {
      if (siblings.length > 0 && (obstructed || !branches)) continue;
      const inputs = net.transitions[transition].orJoin!;
      // A look-ahead lets an OR-block multiply tokens, so one token that goes round may come back to several inputs.
      if (!branches && inputs.some((input) => graph.canReturn(input, transition))) continue;
      const own = branches ?? inputs.map(() => []);
      awaited.set(
        transition,
        own.map((branch) => [branch, ...siblings].flat()),
      );
    }
  }
  return { awaited, redundant: threads.redundant };
}

// Inner blocks must go first. Turning the order round each time finds them soon, whichever way the file lists them.
function* leftBy(transitions: number[], absorb: (transition: number) => boolean): Passes<number[]> {
  for (let before = Infinity; transitions.length < before; transitions.reverse()) {
    yield;
    before = transitions.length;
    transitions = transitions.filter((transition) => !absorb(transition));
  }
  return transitions;
}

function isPlain({ consume, produce, orJoin, orSplit, looksAhead, guard, inhibit, transfer }: Transition): boolean {
  if (guard || inhibit?.length || transfer?.length) return false;
  if ((orJoin && (consume.length > 0 || !looksAhead)) || (orSplit && produce.length > 0)) return false;
  return [...consume, ...produce].every(({ weight }) => weight === 1);
}

class Threads {
  /** By place. */
  readonly of: Thread[];
  readonly redundant = new Set<number>();

  constructor(
    private readonly net: Net,
    private readonly graph: PlaceGraph,
  ) {
    this.of = net.initial.map((tokens, place) => {
      const tidy = graph.leadsToSink[place];
      return { places: [place], entries: new Set(), exits: new Set(), tokens, tidy, obstructed: false, orJoins: [] };
    });
    for (const place of net.atLeast ?? []) this.of[place].tokens = Infinity;
    net.transitions.forEach((transition, index) => {
      const { reset = [], transfer = [] } = transition;
      const inputs = inputsOf(transition);
      for (const place of inputs) this.of[place].exits.add(index);
      for (const place of outputsOf(transition)) this.of[place].entries.add(index);
      for (const place of [...reset, ...transfer.map(({ from }) => from)]) this.of[place].tidy = false;
      if (reset.length > 0) for (const place of inputs) this.of[place].tidy = false;
    });
  }

  /** Makes a plain transition part of a thread, if it is a step or closes a block. */
  absorb(index: number): boolean {
    const transition = this.net.transitions[index];
    const [inputs, outputs] = [inputsOf(transition), outputsOf(transition)];
    if (outputs.length !== 1 || inputs.length === 0) return false;
    const branches = inputs.map((place) => this.of[place]);
    if (inputs.length === 1 || (transition.orJoin && branches.every((branch) => branch === branches[0]))) {
      const thread = this.merge([branches[0], this.of[outputs[0]]], [index]);
      if (inputs.length > 1) thread.orJoins.push({ transition: index, siblings: [] });
      return true;
    }
    const fork = this.forkOf(branches, transition);
    if (fork === undefined) return false;
    const [entrance] = inputsOf(this.net.transitions[fork]);
    if (transition.orJoin) this.noteOrBlock(index, branches, this.graph.onOneCycle(entrance, outputs[0]));
    else if (branches.some(({ tidy }) => !tidy)) branches[0].obstructed = true;
    else if (branches.every(({ orJoins }) => orJoins.length === 0)) {
      for (const place of inputs.slice(1)) this.redundant.add(place);
    }
    this.merge([...branches, this.of[entrance], this.of[outputs[0]]], [fork, index]);
    return true;
  }

  /** Makes the race that this transition ends part of a thread, if it ends one. */
  absorbRace(index: number): boolean {
    const { transitions } = this.net;
    const [input] = inputsOf(transitions[index]);
    if (input === undefined) return false;
    const { entries, exits } = this.of[input];
    if (!exits.has(index)) return true;
    const [fork] = entries;
    if (entries.size !== 1 || !isPlain(transitions[fork]) || inputsOf(transitions[fork]).length !== 1) return false;
    const branches = outputsOf(transitions[fork]).map((place) => this.of[place]);
    if (branches.length < 2 || new Set(branches).size < branches.length) return false;
    if (!branches.every((branch) => this.canWin(branch, branches))) return false;
    const finishes = branches.flatMap((branch) => [...branch.exits]);
    const around = [...inputsOf(transitions[fork]), ...finishes.flatMap((finish) => outputsOf(transitions[finish]))];
    this.merge([...branches, ...around.map((place) => this.of[place])], [fork, ...finishes]).obstructed = true;
    return true;
  }

  // Whether the only way out of a branch is a step that empties its rivals.
  private canWin(branch: Thread, rivals: Thread[]): boolean {
    const { entries, exits, tokens, orJoins } = branch;
    if (entries.size !== 1 || exits.size !== 1 || tokens > 0 || orJoins.length > 0) return false;
    const finish = this.net.transitions[[...exits][0]];
    if (!isPlain(finish) || inputsOf(finish).length !== 1 || outputsOf(finish).length !== 1) return false;
    const reset = new Set(finish.reset);
    return rivals.every((rival) => rival === branch || rival.places.every((place) => reset.has(place)));
  }

  private forkOf(branches: Thread[], join: Transition): number | undefined {
    const [index] = branches[0].entries;
    const isBranch = ({ entries, exits, tokens, tidy }: Thread): boolean =>
      (tidy || !join.orJoin) && tokens === 0 && exits.size === 1 && entries.size === 1 && entries.has(index);
    if (!branches.every(isBranch) || new Set(branches).size < branches.length) return undefined;
    const fork = this.net.transitions[index];
    const matches = isPlain(fork) && inputsOf(fork).length === 1 && outputsOf(fork).length === branches.length;
    return matches && (join.orJoin || !fork.orSplit) ? index : undefined;
  }

  private noteOrBlock(transition: number, threads: Thread[], isOnCycle: boolean): void {
    const branches = threads.map(({ places }) => places.slice());
    if (isOnCycle) {
      threads.forEach(({ orJoins }, own) => {
        for (const { siblings } of orJoins) siblings.push(branches.filter((_, other) => other !== own).flat());
      });
    }
    threads[0].orJoins.push({ transition, branches, siblings: [] });
  }

  private merge(threads: Thread[], inner: number[]): Thread {
    const [merged, ...smaller] = [...new Set(threads)].sort((one, other) => other.places.length - one.places.length);
    for (const { places, entries, exits, tokens, tidy, obstructed, orJoins } of smaller) {
      for (const place of places) (this.of[place] = merged).places.push(place);
      for (const entry of entries) merged.entries.add(entry);
      for (const exit of exits) merged.exits.add(exit);
      for (const orJoin of orJoins) merged.orJoins.push(orJoin);
      merged.tokens += tokens;
      merged.tidy &&= tidy;
      merged.obstructed ||= obstructed;
    }
    for (const transition of inner) {
      merged.entries.delete(transition);
      merged.exits.delete(transition);
    }
    return merged;
  }
}
