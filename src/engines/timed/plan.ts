// Turns a question on a network into clauses and thresholds, ready to be laid out for the kernel.
import { group } from "d3-array";
import { InputError } from "../../base/errors.js";
import { anyOf, binary, bool, type Expression, int, variable, walk } from "../../base/expression.js";
import {
  type Clause,
  clausesOf,
  constantOf,
  type Constraint,
  convexClause,
  rangeOf,
  readsClock,
  replaceClockTests,
  ZERO,
} from "./clauses.js";
import { addCounter, type Edge, expressionsOf, extensible, MOST_CLOCKS, type Network } from "./network.js";

/** What one search of the zone graph is to do. */
export interface Inquiry {
  network: Network;
  /** The states sought. */
  goal?: Expression;
  /** Also sought: states of this kind in which a run can end, by a deadlock or, if `idles`, by waiting for ever. */
  ending?: { where: Expression; idles: boolean };
  /** Seeks the goal with the greatest or least value of a clock or term. For a clock it is exact up to `ceiling`. */
  measure?: { of: Expression; greatest: boolean; ceiling: number };
  /** States that no run may enter, not even in the middle of a delay. */
  dropped?: Expression;
  /** The discrete states whose zones are compared for equality, as cycles need, and those whose moves are recorded. */
  exact?: Expression;
  recorded?: Expression;
  /** The record notes which moves set this clock. */
  watchedClock?: number;
  /**
   * What the abstraction keeps. "reachability" is coarsest; "inclusion" keeps every reachable valuation in some zone, and
   * so finds every deadlock but may invent some; "bisimulation" keeps deadlocks exactly.
   */
  keeps: "reachability" | "inclusion" | "bisimulation";
  breadthFirst?: boolean;
  /** The search is broken off once it has more. Whoever reads it must look. */
  mostDiscreteStates?: number;
}

/** One clause of an edge's guard. An edge that a party takes in order to stay out of a broadcast has no `edge`. */
export interface PlannedEdge {
  edge?: Edge;
  automaton: number;
  from: number;
  to: number;
  event?: string;
  guard: Clause;
}

/** Its variable says whether `left - right` is below the bound (0), at it (1) or above it (2). */
export interface Threshold extends Constraint {
  variable: number;
}

export class Plan {
  readonly network: Network;
  /** The variables that are clocks. The kernel's clock N is `clocks[N - 1]`. */
  readonly clocks: number[];
  readonly thresholds: Threshold[] = [];
  /** By automaton and location. */
  readonly locations: { invariant: Clause; urgent?: Expression }[][];
  readonly edges: PlannedEdge[];
  readonly goals: Clause[];
  readonly dropped?: Expression;
  /** The largest value that any clock is set to. */
  readonly largestSetting: number;
  /** Every clock constraint of the network and the question. */
  readonly constraints: Constraint[];

  constructor(readonly inquiry: Inquiry) {
    this.network = extensible(inquiry.network);
    const { variables, automata } = this.network;
    this.clocks = variables.flatMap(({ kind }, index) => (kind === "clock" ? [index] : []));
    if (this.clocks.length > MOST_CLOCKS) throw new InputError(`a model may have at most ${MOST_CLOCKS} clocks`);
    this.locations = automata.map(({ locations }) =>
      locations.map(({ invariant, urgent }) => ({
        invariant: convexClause(invariant, variables),
        urgent: urgent && this.tracked(urgent),
      })),
    );
    this.edges = [
      ...automata.flatMap(({ edges }, automaton) =>
        edges.flatMap((edge) =>
          clausesOf(edge.guard ?? bool(true), variables).map((guard) => {
            return { edge, automaton, from: edge.from, to: edge.to, event: edge.event, guard };
          }),
        ),
      ),
      ...this.abstentions(),
    ];
    this.goals = clausesOf(inquiry.goal ?? bool(false), variables);
    this.dropped = inquiry.dropped && this.tracked(inquiry.dropped);
    const clauses = [
      ...this.locations.flat().map(({ invariant }) => invariant),
      ...this.edges.map(({ guard }) => guard),
      ...this.goals,
    ];
    const constraints = clauses.flatMap((clause) => clause.constraints);
    for (const { left, right, bound } of constraints) {
      if (left !== ZERO && right !== ZERO) this.thresholdFor(left, right, bound);
    }
    this.constraints = [...constraints, ...this.thresholds];
    this.largestSetting = this.findLargestSetting();
  }

  /** The clock that is measured, if it is one. */
  get measuredClock(): number | undefined {
    const measured = this.inquiry.measure?.of;
    return measured?.kind === "variable" && this.clocks.includes(measured.index) ? measured.index : undefined;
  }

  /** The largest size of each bound. */
  get sizes(): number[] {
    return this.constraints.map(({ bound }) => Math.max(...rangeOf(bound, this.network.variables).map(Math.abs)));
  }

  // The same condition over the variables of thresholds, so that it depends on the discrete state alone.
  private tracked(condition: Expression): Expression {
    return replaceClockTests(condition, this.network.variables, ({ left, right, comparison, bound }) =>
      binary(comparison, variable(this.thresholdFor(left, right, bound).variable), int(1)),
    );
  }

  private thresholdFor(left: number, right: number, bound: Expression): Threshold {
    const constant = constantOf(bound);
    if (right !== ZERO && constant === undefined) {
      throw new InputError("the difference of two clocks can only be compared with a constant", bound.at);
    }
    const same = (each: Threshold): boolean =>
      each.left === left && each.right === right && constant !== undefined && constantOf(each.bound) === constant;
    if (!this.thresholds.some(same)) {
      this.thresholds.push({ left, right, strict: false, bound, variable: addCounter(this.network, "side", 2) });
      return this.thresholds.at(-1)!;
    }
    return this.thresholds.find(same)!;
  }

  // An optional party whose guards test clocks stays out on just those valuations that meet none of them.
  private abstentions(): PlannedEdge[] {
    const { variables, automata, synchronisations } = this.network;
    const optional = synchronisations.flat().filter((party) => party.optional);
    const parties = new Map(optional.map((party) => [`${party.automaton} ${party.event}`, party]));
    if (parties.size === 0) return [];
    const grouped = automata.map(({ edges }) =>
      group(
        edges,
        ({ event }) => event,
        ({ from }) => from,
      ),
    );
    return [...parties.values()].flatMap(({ automaton, event }) => {
      return [...(grouped[automaton].get(event) ?? [])].flatMap(([from, edges]) => {
        const able = anyOf(edges.map(({ guard }) => guard ?? bool(true)));
        if (!readsClock(able, variables)) return [];
        return clausesOf(able, variables, false).map((guard) => ({ automaton, from, to: from, event, guard }));
      });
    });
  }

  private findLargestSetting(): number {
    const { variables, automata, routines } = this.network;
    const bodies = [...automata.flatMap(({ edges }) => edges.map(({ update }) => update)), ...routines.values()];
    let largest = 0;
    for (const expression of bodies.flatMap(expressionsOf)) {
      walk(expression, (node) => {
        if (node.kind !== "assignment" || !readsClock(node.operands[0], variables)) return;
        largest = Math.max(largest, rangeOf(node.operands[1], variables)[1]);
      });
    }
    return largest;
  }
}
