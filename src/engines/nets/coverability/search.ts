// The host's side of assembly/cover.
import type { Passes } from "../../../base/budget.js";
import { LimitReached } from "../../../base/errors.js";
import { startKernel } from "../../../runtime/kernel.js";
import type { Context } from "../../../runtime/platform.js";
import { Workspace } from "../../../runtime/workspace.js";
import { byPlace } from "../net.js";
import { gainsOf, type Rule } from "./rules.js";
import type { Demand } from "./upward.js";

interface Kernel {
  placeNet(placeTable: number, placeCount: number, scratch: number): void;
  placeBounds(region: number, places: number, bytes: number): void;
  addBound(limit: number, terms: number): number;
  addTerm(place: number, weight: number): void;
  turnForwards(
    rules: number,
    ruleCount: number,
    counters: number,
    places: number,
    targets: number,
    widens: boolean,
  ): void;
  clear(arena: number): void;
  endArena(end: number): void;
  addStart(size: number): number;
  search(most: number, effort: number): number;
  work(): number;
  expansionCount(): number;
  nextMember(): number;
  coveredMember(): number;
  takeMinimal(): number;
}

/** In every reachable marking, the sum of weight times tokens is at most `limit`. All are whole, and no weight negative. */
export interface Bound {
  weights: Map<number, number>;
  limit: number;
}

export interface Problem {
  rules: Rule[];
  /** By place. Infinity where any count is initial. */
  initial: number[];
  /** By place, 1 by default. Markings whose tokens cost least are expanded first, and then the oldest. */
  costs?: number[];
  bounds: Bound[];
  /** Turns the search forwards, for good. Its markings then hold what is lacking, as assembly/cover/forward.ts tells. */
  forwards?: { caps: number[]; widens: boolean; targets: Demand[] };
}

/**
 * The way from the marking that ended a search to the one that it started with. In a backward search, firing the rules
 * in turn from a marking that covers `from` covers each `to`.
 */
export interface Derivation {
  from: Demand;
  steps: { rule: Rule; to: Demand }[];
}

export type Status = "more" | "exhausted" | "covered";

const STATUSES = ["more", "exhausted", "covered", "full", "too large"] as const;
/** About 10 ms of the kernel's steps. */
export const SLICE_EFFORT = 2_000_000;
const FIRST_ARENA_BYTES = 1 << 14;
const SPARE_BOUND_TERMS = 1 << 15;
const RULES_IN_A_PASS = 10_000;
const WORD = 4;
// Sizes and fields of the kernel's records, in words.
const [PLACE, RULE, ARC, BOUND, TERM, SCRATCH] = [4, 3, 9, 6, 4, 5];
const MEMBER = { parent: 4, rule: 5, size: 7, marking: 8 };

/** A search for coverability, which serves one problem after another. */
export class CoverSearch {
  private rules: Rule[] = [];
  private work = 0;
  private start = 0;
  private scratch = 0;
  private arena = 0;
  private arenaBytes = 0;

  private constructor(
    private readonly kernel: Kernel,
    private readonly workspace: Workspace,
  ) {}

  static async open({ platform, budget }: Context): Promise<CoverSearch> {
    const module = await platform.loadKernel("cover");
    const workspace = new Workspace(budget);
    return new CoverSearch(startKernel<Kernel>(module, workspace), workspace);
  }

  /** The kernel's steps since this was last called. */
  takeWork(): number {
    const before = this.work;
    return ((this.work = this.kernel.work()) - before) >>> 0;
  }

  get expanded(): number {
    return this.kernel.expansionCount() >>> 0;
  }

  *load(problem: Problem): Passes {
    const { workspace, kernel } = this;
    const places = problem.initial.length;
    if (this.start) workspace.freeFrom(this.start);
    this.rules = problem.rules;
    this.start = workspace.allocate(places * PLACE * WORD);
    const addresses = yield* this.writeNet(problem);
    if (problem.forwards) this.turnForwards(problem.forwards, addresses);
    this.scratch = workspace.allocate(places * SCRATCH * WORD);
    kernel.placeNet(this.start, places, this.scratch);
    const boundWords = problem.bounds.reduce((words, { weights }) => words + BOUND + weights.size * TERM, places);
    const boundBytes = (boundWords + Math.min(SPARE_BOUND_TERMS, 16 * places * places) * TERM) * WORD;
    kernel.placeBounds(workspace.allocate(boundBytes), places, boundBytes);
    yield;
    for (const bound of problem.bounds) this.addBound(bound);
    this.arenaBytes = FIRST_ARENA_BYTES;
    this.arena = workspace.allocate(this.arenaBytes);
    kernel.endArena(this.arena + this.arenaBytes);
    this.clear();
  }

  /** Returns false if there is no room for more. */
  addBound({ weights, limit }: Bound): boolean {
    if (!this.kernel.addBound(limit, weights.size)) return false;
    for (const [place, weight] of weights) this.kernel.addTerm(place, weight);
    return true;
  }

  /** Forgets all markings. A search that ended as "covered" must be cleared before it is used again. */
  clear(): void {
    this.kernel.clear(this.arena);
  }

  addStart(marking: Demand): Status {
    const tokens = [...marking].sort(([one], [other]) => one - other).flat();
    this.workspace.view(Uint32Array, this.scratch, tokens.length).set(tokens);
    return this.withRoom(() => this.kernel.addStart(marking.size));
  }

  /** Expands up to `most` markings, but for no longer than a slice. */
  advance(most = SLICE_EFFORT): Status {
    return this.withRoom(() => this.kernel.search(most, SLICE_EFFORT));
  }

  /** The marking that will be expanded next. */
  next(): Demand | undefined {
    const member = this.kernel.nextMember();
    return member ? this.markingOf(member) : undefined;
  }

  /** After "exhausted": the minimal markings within the bounds from which a target can be covered. Call it once. */
  basis(): Demand[] {
    const basis: Demand[] = [];
    for (let member; (member = this.kernel.takeMinimal());) basis.push(this.markingOf(member));
    return basis;
  }

  /** After "covered": how. */
  derivation(): Derivation {
    let member = this.kernel.coveredMember();
    const derivation: Derivation = { from: this.markingOf(member), steps: [] };
    for (;;) {
      const fields = this.workspace.view(Uint32Array, member, MEMBER.marking);
      if (!(member = fields[MEMBER.parent])) return derivation;
      derivation.steps.push({ rule: this.rules[fields[MEMBER.rule]], to: this.markingOf(member) });
    }
  }

  close(): void {
    this.workspace.close();
  }

  private withRoom(step: () => number): Status {
    for (;;) {
      const status = STATUSES[step()];
      if (status === "too large")
        throw new LimitReached("size", "the token counts are too large for a coverability search");
      if (status !== "full") return status;
      const more = Math.max(FIRST_ARENA_BYTES, Math.min(this.arenaBytes, Math.floor(this.workspace.bytesLeft / 4)));
      this.workspace.grow(this.arena, this.arenaBytes, this.arenaBytes + more);
      this.arenaBytes += more;
      this.kernel.endArena(this.arena + this.arenaBytes);
    }
  }

  private markingOf(member: number): Demand {
    const size = this.workspace.view(Uint32Array, member, MEMBER.marking)[MEMBER.size];
    const tokens = this.workspace.view(Uint32Array, member + MEMBER.marking * WORD, 2 * size);
    const marking: Demand = new Map();
    for (let index = 0; index < tokens.length; index += 2) marking.set(tokens[index], tokens[index + 1]);
    return marking;
  }

  private turnForwards({ caps, widens, targets }: Required<Problem>["forwards"], rules: number[]): void {
    const put = (words: number[]): number => this.workspace.put(Uint32Array.from(words));
    const list = put([targets.length, ...targets.flatMap((target) => [target.size, ...[...target].flat()])]);
    this.kernel.turnForwards(put(rules), rules.length, put(caps.flatMap((cap) => [cap, 0])), caps.length, list, widens);
  }

  // Gives the addresses of the rules.
  private *writeNet({ rules, initial, costs }: Problem): Passes<number[]> {
    const base = this.workspace.allocate(0);
    const words: number[] = [];
    const addresses: number[] = [];
    for (const rule of rules) {
      if (addresses.push(writeRule(rule, addresses.length, words, base)) % RULES_IN_A_PASS === 0) yield;
    }
    const producers = byPlace(initial.length, rules.keys(), (number) => gainsOf(rules[number]));
    const table = this.workspace.view(Uint32Array, this.start, initial.length * PLACE);
    producers.forEach((numbers, place) => {
      const first = base + words.length * WORD;
      for (const number of numbers) words.push(addresses[number]);
      const tokens = Math.min(initial[place], 2 ** 32 - 1);
      table.set([tokens, costs?.[place] ?? 1, first, first + numbers.length * WORD], place * PLACE);
    });
    this.workspace.grow(base, 0, words.length * WORD);
    this.workspace.view(Uint32Array, base, words.length).set(words);
    return addresses;
  }
}

// Appends a Rule, its Arcs and their sources to the words that will lie at `base`, and gives its address.
function writeRule(
  { consume, needs, produce, reset, transfer }: Rule,
  number: number,
  words: number[],
  base: number,
): number {
  const arcs = new Map<number, { consumed: number; produced: number; sources: number[]; address: number }>();
  const touched = [...needs.keys(), ...produce.map(({ place }) => place), ...reset];
  for (const { from, to } of transfer) touched.push(from, to);
  const address = base + words.length * WORD;
  for (const place of new Set(touched.sort((one, other) => one - other))) {
    arcs.set(place, { consumed: 0, produced: 0, sources: [place], address: address + (RULE + arcs.size * ARC) * WORD });
  }
  for (const { place, weight } of consume) arcs.get(place)!.consumed = weight;
  for (const { place, weight } of produce) arcs.get(place)!.produced = weight;
  for (const place of reset) arcs.get(place)!.sources = [];
  for (const { from, to } of transfer) arcs.get(to)!.sources.push(from);
  let list = address + (RULE + arcs.size * ARC) * WORD;
  words.push(number, list, 0);
  for (const [place, { consumed, produced, sources }] of arcs) {
    words.push(
      place,
      consumed,
      (needs.get(place) ?? 0) - consumed,
      produced,
      list,
      (list += sources.length * WORD),
      0,
      0,
      0,
    );
  }
  for (const { sources } of arcs.values()) for (const source of sources) words.push(arcs.get(source)!.address);
  return address;
}
