// Writes a network out as one automaton over clocks alone, for notations that lack its other means.
import { InputError } from "../../base/errors.js";
import { allOf, binary, bool, type Expression, int, variable } from "../../base/expression.js";
import { grouped } from "../../base/wording.js";
import type { TimedSystem } from "./model.js";
import { addClock, addCounter, assign, type Edge, emptyNetwork, type Location, type Network } from "./network.js";
import { type Arrival, AT_THRESHOLD, type Difference, type Search, type Session, withSearch } from "./search.js";

const MOST_LOCATIONS = 20_000;

export interface Unfolded {
  /** Its clocks come first, and the variable of its one automaton last. */
  network: Network;
  /** For each location, the values of the original variables. */
  states: Int32Array[];
}

/** A location for each reachable discrete state, and an edge for each move that can be taken. */
export function unfold({ network }: TimedSystem, session: Session): Promise<Unfolded> {
  const inquiry = { network, keeps: "reachability", recorded: bool(true), mostDiscreteStates: MOST_LOCATIONS } as const;
  return withSearch(inquiry, session, (search) => {
    if (search.discreteStates > MOST_LOCATIONS) {
      throw new InputError(
        `written out as one automaton, the model has more than ${grouped(MOST_LOCATIONS)} locations`,
      );
    }
    search.demandComplete();
    return new Unfolding(search).result();
  });
}

// A threshold's side "below" becomes an invariant up to the constant, and "at" an urgent location that leads on to "above".
class Unfolding {
  private readonly numbers = new Map<string, number>();
  private readonly states: Int32Array[] = [];
  private readonly locations: Location[] = [];
  private readonly edges = new Map<string, Edge>();

  constructor(private readonly search: Search) {}

  result(): Unfolded {
    const { graph, plan, initialNodes } = this.search;
    const initial = [...new Set(initialNodes.map((node) => this.locationOf(this.search.stateOf(node))))];
    for (const node of graph.addresses.values()) {
      const source = this.search.stateOf(node);
      for (const move of this.search.movesFrom(node)) this.addEdge(source, move);
    }
    const network = emptyNetwork();
    for (const clock of plan.clocks) addClock(network, plan.network.variables[clock].name);
    const location = addCounter(network, "Model", this.locations.length - 1, initial);
    network.automata.push({
      name: "Model",
      variable: location,
      locations: this.locations,
      edges: [...this.edges.values()],
    });
    return { network, states: this.states };
  }

  private locationOf(state: Arrival): number {
    const { variables } = this.search.plan.network;
    const key = state.values.filter((_, index) => variables[index].kind === "state").join();
    if (!this.numbers.has(key)) {
      const [own, sides] = this.search.ownAndSides(state);
      const ceilings = sides
        .filter(([, right]) => right === 0)
        .map(([left, right, bound]): Difference => [left, right, bound | 1]);
      const urgent = !state.delays || this.isAtThreshold(state) ? bool(true) : undefined;
      this.numbers.set(key, this.states.push(state.values) - 1);
      this.locations.push({
        name: `s${this.locations.length}`,
        invariant: this.condition([...own, ...ceilings]),
        urgent,
      });
    }
    return this.numbers.get(key)!;
  }

  private addEdge(source: Arrival, move: Arrival): void {
    const [from, to] = [this.locationOf(source), this.locationOf(move)];
    const settings = this.search.plan.clocks.map((clock) => move.values[clock]);
    const targetSides = this.search.beforeSettings(move, this.search.ownAndSides(move)[1]);
    const crosses = move.edges.length === 0;
    const differences = !crosses
      ? [...move.guard, ...this.search.ownAndSides(source)[1], ...targetSides]
      : this.isAtThreshold(source)
        ? this.roomToDelay(source)
        : targetSides;
    const update = settings.flatMap((value, clock) => (value >= 0 ? [assign(clock, int(value))] : []));
    const label = move.edges.map((edge) => edge.label).join(" & ");
    this.edges.set([from, to, label, differences, settings].join("|"), {
      from,
      to,
      guard: this.condition(differences),
      update,
      label,
    });
  }

  private roomToDelay(state: Arrival): Difference[] {
    return this.search
      .ownAndSides(state)[0]
      .flatMap(([left, right, bound]): Difference[] => (right === 0 ? [[left, right, bound & ~1]] : []));
  }

  private isAtThreshold({ values }: Arrival): boolean {
    return this.search.plan.thresholds.some((each) => each.right < 0 && values[each.variable] === AT_THRESHOLD);
  }

  private condition(differences: Difference[]): Expression | undefined {
    const distinct = new Map(differences.filter(([left, right]) => left !== right).map((each) => [each.join(), each]));
    const tests = Array.from(distinct.values(), ([left, right, bound]) => {
      const [time, strict] = [this.search.scale.time(bound >> 1), (bound & 1) === 0];
      if (left === 0) return binary(strict ? ">" : ">=", variable(right - 1), int(0 - time));
      const measured = right === 0 ? variable(left - 1) : binary("-", variable(left - 1), variable(right - 1));
      return binary(strict ? "<" : "<=", measured, int(time));
    });
    return tests.length > 0 ? allOf(tests) : undefined;
  }
}
