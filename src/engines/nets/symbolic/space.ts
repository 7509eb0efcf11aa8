import { LimitReached } from "../../../base/errors.js";
import { allOf, type Expression, not, rewrite, walk } from "../../../base/expression.js";
import { quoted } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { DEADLOCK, enabledTransition, enablingOf } from "../conditions.js";
import type { Slices } from "../inquiry.js";
import type { Marking, Net } from "../net.js";
import { type Chore, inSlices } from "./chores.js";
import { Diagrams, EMPTY, type Node } from "./diagrams.js";
import { filterOf } from "./filters.js";
import { firingOf } from "./firings.js";
import { Inexpressible, type Relation, Relations } from "./relations.js";

const MOST_STEPS_FOR_A_GUARD = 200_000;
const COST_OF_A_STEP = 15;
const MOST_STEPS_FOR_AN_ATOM = 1_000_000;
/** A condition that takes more steps than this for each of its nodes is applied in parts. */
const STEPS_PER_NODE = 20;

/** The reachable markings of a net under one order of its places. */
export class StateSpace {
  /** The highest level. */
  readonly top: number;
  /** By place. */
  readonly levels: number[] = [];
  readonly transitions: Relation[] = [];
  /** By level, the transitions whose highest place lies there. */
  readonly transitionsOn: number[][];
  readonly initial: Node;
  reachable = EMPTY;
  /** By level, the nodes of `reachable`. */
  nodesOn: Node[][] = [];
  closed = false;
  private readonly relations: Relations;

  private constructor(
    readonly net: Net,
    order: number[],
    readonly diagrams: Diagrams,
  ) {
    this.top = order.length;
    order.forEach((place, index) => (this.levels[place] = index + 1));
    this.relations = new Relations(this.levels);
    this.transitionsOn = Array.from({ length: this.top + 1 }, () => []);
    this.initial = diagrams.singleton(this.byLevel(net.initial));
  }

  /** `order` lists the places from the lowest level up. The space must be closed. */
  static async open(net: Net, order: number[], context: Context): Promise<StateSpace> {
    const diagrams = await Diagrams.open(order.length, context);
    try {
      return new StateSpace(net, order, diagrams);
    } catch (error) {
      diagrams.close();
      throw error;
    }
  }

  async *explore(): Slices {
    yield* inSlices(this.relateTransitions());
    this.reachable = yield* this.diagrams.saturate(this.top, this.initial);
    this.nodesOn[this.top] = [this.reachable];
    for (let level = this.top; level > 0; level--) {
      const below = new Set<Node>();
      let most = 0;
      for (const node of this.nodesOn[level]) {
        const edges = this.diagrams.edgesOf(node);
        for (let at = 1; at < edges.length; at += 2) below.add(edges[at]);
        most = Math.max(most, edges[edges.length - 2]);
      }
      this.nodesOn[level - 1] = [...below];
      this.relations.bounds[level] = most;
    }
  }

  get maxTokensInPlace(): number {
    return this.relations.bounds.reduce((most, tokens) => Math.max(most, tokens), 0);
  }

  byLevel(marking: Marking): number[] {
    const tokens = [0];
    marking.forEach((count, place) => (tokens[this.levels[place]] = count));
    return tokens;
  }

  /** Whether a reachable marking satisfies the target. Throws Inexpressible. */
  async *reaches(target: Expression): Slices<boolean> {
    const condition = this.overPlaces(target);
    const filter = this.filterFor(condition);
    if (!filter) return (yield* this.selectInParts(condition, this.reachable)) !== EMPTY;
    // Every node lies on the path of some marking, so the levels above the filter do not matter.
    for (const node of this.nodesOn[filter.level]) {
      if ((yield* this.diagrams.image(filter.level, filter, node)) !== EMPTY) return true;
    }
    return false;
  }

  /** The markings of a set of reachable ones that satisfy the target. Throws Inexpressible. */
  select(target: Expression, set: Node): Slices<Node> {
    return this.selectWhole(this.overPlaces(target), set);
  }

  /** The reachable markings from which a set of reachable ones cannot be reached. */
  async *cutOffFrom(set: Node): Slices<Node> {
    const leading = yield* this.diagrams.saturateBackwards(this.top, set, this.reachable);
    return yield* this.diagrams.combine("difference", this.reachable, leading);
  }

  close(): void {
    this.closed = true;
    this.diagrams.close();
  }

  private *relateTransitions(): Chore {
    for (const transition of this.net.transitions) {
      const relation = this.within(MOST_STEPS_FOR_A_GUARD, () => firingOf(this.relations, transition));
      if (!relation)
        throw new LimitReached(
          "size",
          `the guard of ${quoted(transition.name)} is too intricate for a decision diagram`,
        );
      this.transitionsOn[relation.level].push(this.transitions.push(relation) - 1);
      yield COST_OF_A_STEP * (MOST_STEPS_FOR_A_GUARD - this.relations.steps);
    }
    this.diagrams.setTransitions(this.transitionsOn.map((indexes) => indexes.map((index) => this.transitions[index])));
  }

  private overPlaces(target: Expression): Expression {
    const enabling = (transition: number): Expression => enablingOf(this.net.transitions[transition]);
    return rewrite(target, (node) => {
      if (node.kind === DEADLOCK.kind) return allOf(this.transitionsOn.flat().map((each) => not(enabling(each))));
      const transition = enabledTransition(node);
      return transition === undefined ? undefined : enabling(transition);
    });
  }

  private filterFor(condition: Expression): Relation | undefined {
    let nodes = 0;
    walk(condition, () => nodes++);
    const steps = isConnective(condition) ? STEPS_PER_NODE * nodes : MOST_STEPS_FOR_AN_ATOM;
    return this.within(steps, () => filterOf(this.relations, condition));
  }

  private within(steps: number, build: () => Relation): Relation | undefined {
    this.relations.steps = steps;
    try {
      return build();
    } catch (error) {
      if (error instanceof Inexpressible) return undefined;
      throw error;
    }
  }

  private async *selectWhole(condition: Expression, set: Node): Slices<Node> {
    if (set === EMPTY) return EMPTY;
    const filter = this.filterFor(condition);
    return yield* filter ? this.diagrams.image(this.top, filter, set) : this.selectInParts(condition, set);
  }

  private async *selectInParts(condition: Expression, set: Node): Slices<Node> {
    if (!isConnective(condition)) throw new Inexpressible();
    const { operator, operands } = condition;
    const first = yield* this.selectWhole(operands[0], set);
    if (operator === "!") return yield* this.diagrams.combine("difference", set, first);
    if (operator === "&&") return yield* this.selectWhole(operands[1]!, first);
    return yield* this.diagrams.combine("union", first, yield* this.selectWhole(operands[1]!, set));
  }
}

function isConnective(condition: Expression): condition is Expression & { kind: "unary" | "binary" } {
  return (condition.kind === "unary" || condition.kind === "binary") && ["!", "&&", "||"].includes(condition.operator);
}
