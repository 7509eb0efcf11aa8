// Lays a plan out in a kernel's memory. assembly/zones/tables.ts names the fields of each record.
import { group } from "d3-array";
import { allOf, anyOf, binary, type Expression, int } from "../../base/expression.js";
import type { Workspace } from "../../runtime/workspace.js";
import { type Clause, constantOf, type Constraint, ZERO } from "./clauses.js";
import { LimitAnalysis, type Limits } from "./limits.js";
import type { Party } from "./network.js";
import type { Plan, PlannedEdge } from "./plan.js";
import { NEVER, Program } from "./program.js";
import type { Scale } from "./scale.js";

/** The bound of a constraint that does not apply. */
export const WAIVED = 2 ** 31 - 1;
const PRESENCE = { required: 0, ifAble: 1, unable: 2 };
const DEMAND = { nothing: 0, deadlocked: 1, live: 2, stuck: 3, idle: 4 };
const LANES = { 1: Int8Array, 2: Int16Array, 4: Int32Array };
/** Entries hold a quarter of a lane's range, and may be sums of several constants. */
const LARGEST_FOR_LANES = { 1: 15, 2: 4095, 4: Infinity };

export type LaneBytes = keyof typeof LANES;

/** The tables of one search. Nothing else may allocate in the workspace while they are written. */
export class Tables {
  readonly program: Program;
  readonly laneBytes: LaneBytes;
  readonly state: number;
  readonly address: number;
  keyWords = 1;
  private readonly analysis: LimitAnalysis;
  private readonly start: number;
  private readonly words: number[] = [];
  private readonly written = new Map<string, number>();
  /** The numbers of the edges of each automaton. */
  private readonly edgesOf: number[][];

  constructor(
    private readonly plan: Plan,
    private readonly scale: Scale,
    workspace: Workspace,
    narrowest: LaneBytes,
  ) {
    const { network, inquiry, clocks, thresholds, edges } = plan;
    const stateBytes = 16 * Math.ceil((network.variables.length + 1) / 4);
    this.state = workspace.allocate(stateBytes);
    this.start = workspace.allocate(0);
    this.program = new Program(network, this.state);
    this.analysis = new LimitAnalysis(plan, scale);
    this.edgesOf = network.automata.map(() => []);
    edges.forEach(({ automaton }, number) => this.edgesOf[automaton].push(number));
    const global = this.analysis.global();
    const local = this.edgesOf.map((own, automaton) =>
      this.analysis.local(
        automaton,
        own.map((number) => edges[number]),
      ),
    );
    this.laneBytes = ([1, 2, 4] as const).find(
      (bytes) => bytes >= narrowest && this.analysis.largest <= LARGEST_FOR_LANES[bytes],
    )!;
    this.address = this.record(
      clocks.length,
      this.laneBytes,
      this.state,
      stateBytes,
      network.automata.length,
      plan.constraints.length + 2 * thresholds.length + 1,
      this.fields(),
      this.list(clocks.map((clock) => this.program.slotOf(clock))),
      this.processes(local),
      this.list(thresholds.map((each) => this.record(this.program.slotOf(each.variable), this.constraint(each)))),
      this.lifetimes(),
      this.limits(global),
      this.goals(),
      ...this.measure(),
      this.program.condition(plan.dropped),
      this.program.condition(anyOf((network.beyond ?? []).map(({ condition }) => condition))),
      this.program.condition(inquiry.exact),
      this.program.condition(inquiry.recorded),
      Number(inquiry.keeps !== "inclusion"),
      Number(inquiry.breadthFirst ?? false),
    );
    workspace.grow(this.start, 0, 4 * this.words.length);
    workspace.view(Int32Array, this.start, this.words.length).set(this.words);
  }

  private record(...words: number[]): number {
    return this.write(words);
  }

  private list(items: number[]): number {
    return this.write([items.length, ...items]);
  }

  // Equal records are written once, which keeps the tables in the cache.
  private write(words: number[]): number {
    const key = words.join();
    if (!this.written.has(key)) {
      this.written.set(key, this.start + 4 * this.words.length);
      for (const word of words) this.words.push(word);
    }
    return this.written.get(key)!;
  }

  private fields(): number {
    let shift = 0;
    const fields = this.plan.network.variables.flatMap(({ kind, least, most }, index) => {
      if (kind !== "state" || least === most) return [];
      const bits = 32 - Math.clz32(most - least);
      if (shift + bits > 64) [this.keyWords, shift] = [this.keyWords + 1, 0];
      shift += bits;
      return [this.record(this.program.slotOf(index), least, 8 * (this.keyWords - 1), shift - bits, 2 ** bits - 1)];
    });
    return this.list(fields);
  }

  private constraint({ left, right, strict, bound, when }: Constraint): number {
    const clocks = [left, right].map((clock) => this.analysis.numberOf(clock));
    const constant = constantOf(bound);
    const encoded: Expression =
      constant === undefined
        ? binary("+", binary("*", bound, int(2)), int(Number(!strict)))
        : int(2 * this.scale.grains(constant) + Number(!strict));
    if (encoded.kind === "literal" && !when) return this.record(...clocks, encoded.value, NEVER);
    const term: Expression = when ? { kind: "conditional", operands: [when, encoded, int(WAIVED)] } : encoded;
    return this.record(...clocks, 0, this.program.value(term));
  }

  private guard({ conditions, constraints }: Clause): number {
    return this.record(
      this.program.condition(allOf(conditions)),
      this.list(constraints.map((each) => this.constraint(each))),
    );
  }

  private limits(limits: Limits): number {
    const dimension = limits.length / 2;
    const rowLanes = (16 * Math.ceil((dimension * this.laneBytes) / 16)) / this.laneBytes;
    const rows = new LANES[this.laneBytes](2 * rowLanes).fill(-1);
    rows.set(limits.subarray(0, dimension));
    rows.set(limits.subarray(dimension), rowLanes);
    return this.write(Array.from(new Int32Array(rows.buffer)));
  }

  private processes(limits: Limits[][]): number {
    const { automata } = this.plan.network;
    const partners = this.partners();
    const alone = this.list([this.list([])]);
    const leading = ({ automaton, event }: PlannedEdge): number | undefined =>
      event === undefined ? alone : partners.get(`${automaton} ${event}`);
    const processes = automata.map(({ variable, locations }, automaton) => {
      const edges = this.edgesByLocation(automaton, this.edgesOf[automaton], leading);
      const records = this.plan.locations[automaton].map(({ invariant, urgent }, index) => {
        const committed = Number(locations[index].committed ?? false);
        const urgency = this.program.condition(committed ? int(1) : urgent);
        return this.record(
          edges[index],
          this.guard(invariant),
          urgency,
          committed,
          this.limits(limits[automaton][index]),
        );
      });
      return this.record(this.program.slotOf(variable), this.list(records));
    });
    return this.list(processes);
  }

  // For each location, a list of those of the edges `numbers` to which `partnersOf` gives partners.
  private edgesByLocation(
    automaton: number,
    numbers: number[],
    partnersOf: (edge: PlannedEdge) => number | undefined,
  ): number[] {
    const { variable, locations, observes = false } = this.plan.network.automata[automaton];
    const lists = locations.map((): number[] => []);
    for (const number of numbers) {
      const partners = partnersOf(this.plan.edges[number]);
      if (partners === undefined) continue;
      const { edge, from, to, guard } = this.plan.edges[number];
      const committed = observes || (edge !== undefined && (locations[from].committed ?? false));
      const update = this.program.update(edge?.update ?? []);
      const slot = this.program.slotOf(variable);
      lists[from].push(
        this.record(number, this.guard(guard), update, slot, to, Number(committed), Number(observes), partners),
      );
    }
    return lists.map((list) => this.list(list));
  }

  // A synchronisation is led by its first party that takes part; the optional ones before it must be unable to.
  private partners(): Map<string, number> {
    const { automata, synchronisations } = this.plan.network;
    const keyOf = ({ automaton, event }: Party): string => `${automaton} ${event}`;
    const byEvent = this.edgesOf.map((numbers) => group(numbers, (number) => this.plan.edges[number].event));
    const edges = new Map<string, number>();
    const partyOf = (party: Party, presence: number): number => {
      if (!edges.has(keyOf(party))) {
        const lists = this.edgesByLocation(party.automaton, byEvent[party.automaton].get(party.event) ?? [], () => 0);
        edges.set(keyOf(party), this.list(lists));
      }
      return this.record(this.program.slotOf(automata[party.automaton].variable), presence, edges.get(keyOf(party))!);
    };
    const led = new Map<string, number[]>();
    for (const parties of synchronisations) {
      for (const [index, leader] of parties.entries()) {
        const before = parties.slice(0, index).map((party) => partyOf(party, PRESENCE.unable));
        const after = parties
          .slice(index + 1)
          .map((party) => partyOf(party, party.optional ? PRESENCE.ifAble : PRESENCE.required));
        if (!led.has(keyOf(leader))) led.set(keyOf(leader), []);
        led.get(keyOf(leader))!.push(this.list([...before, ...after]));
        if (!leader.optional) break;
      }
    }
    // The kernel takes an edge whose first list is empty to have no others.
    const empty = this.list([]);
    const emptyLast = (left: number, right: number): number => Number(left === empty) - Number(right === empty);
    return new Map(Array.from(led, ([key, lists]) => [key, this.list(lists.sort(emptyLast))]));
  }

  private lifetimes(): number {
    const { clocks, thresholds, network } = this.plan;
    const records = clocks.flatMap((clock) => {
      const { matters } = network.variables[clock];
      if (!matters || thresholds.some(({ left, right }) => left === clock || right === clock)) return [];
      return [this.record(this.analysis.numberOf(clock), this.program.condition(matters))];
    });
    return this.list(records);
  }

  private goals(): number {
    const goals = this.plan.goals.map((clause) => {
      const demand = clause.deadlock === undefined ? DEMAND.nothing : clause.deadlock ? DEMAND.deadlocked : DEMAND.live;
      return this.record(this.guard(clause), demand);
    });
    const { ending } = this.plan.inquiry;
    if (ending) {
      const guard = this.guard({ conditions: [ending.where], constraints: [] });
      goals.push(this.record(guard, DEMAND.stuck), ...(ending.idles ? [this.record(guard, DEMAND.idle)] : []));
    }
    return this.list(goals);
  }

  private measure(): [measure: number, enough: number] {
    const { inquiry, measuredClock } = this.plan;
    if (!inquiry.measure) return [0, -WAIVED];
    const { of, greatest, ceiling } = inquiry.measure;
    if (measuredClock === undefined) {
      return [this.record(0, 0, 0, this.program.value(greatest ? of : binary("-", int(0), of))), WAIVED];
    }
    const [clock, zero] = [measuredClock, ZERO].map((each) => this.analysis.numberOf(each));
    return greatest
      ? [this.record(clock, zero, 0, NEVER), 2 * this.scale.grains(ceiling) + 1]
      : [this.record(zero, clock, 0, NEVER), 0];
  }
}
