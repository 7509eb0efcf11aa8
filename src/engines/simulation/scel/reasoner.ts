// Action programming in the manner of PIRLO (Belzner 2013). A program stands for a set of plans. Each plan is followed
// through a distribution over states, and the one most likely to end in the goal wins.
import { InputError } from "../../../base/errors.js";
import type { Location } from "../../../base/report.js";
import { compileNumber, compileOperand, compileTest, compileValue, compileWhole, type Test } from "./expressions.js";
import { Fluents } from "./fluents.js";
import { declarationScope, type Scope, valuesOf, withVariable } from "./scope.js";
import type { PlanAction, Program, Reasoner } from "./system.js";
import { Declared, type Frame, spelt, toil, type Value } from "./values.js";

/** Answers a request with the first action of a best plan and its values. Ties are broken at random. */
export type Reason = (frame: Frame, operands: Value[]) => Value[];

const NO_PLAN = "none";
const EMPTY_PLAN = "done";
const MOST_STATES_CONSIDERED = 1_000_000;
/** The fluents of all states that one plan may be in. */
const MOST_VALUES_BELIEVED = 5_000_000;
/** The answers are kept with their states, and each takes about the room of so many values. */
const MOST_VALUES_KEPT = 10_000_000;
const ANSWER_SIZE = 200;
/** Probabilities that differ by a smaller share than this are a tie. */
const TOLERANCE = 1e-9;

/** The states in which the plan so far has not failed. */
type Belief = { state: Value[]; probability: number }[];

/** A plan under way. */
interface Branch {
  belief: Belief;
  /** Its first action, once it has one. */
  first?: Value[];
  rest?: Agenda;
}

/** What a branch has yet to do, as a linked list. */
interface Agenda {
  expand: Expand;
  variables: Value[];
  rest?: Agenda;
}

/** Does the first step of a program for a branch, whose `rest` is what follows the program. */
type Expand = (frame: Frame, branch: Branch, variables: Value[]) => Branch[];

type Transform = (frame: Frame, belief: Belief) => Belief;

export function compileReasoner(reasoner: Reasoner, scope: Scope): Reason {
  const fluents = new Fluents(reasoner, scope);
  const planner = new Planner(reasoner, fluents, scope);
  // Planning reads nothing but the fluents, so the same perception has the same answers.
  const answers = new Map<string, Value[][]>();
  return (frame, operands) => {
    const state = fluents.perceive(frame, operands);
    const key = keyOf(state, reasoner.at);
    let best = answers.get(key);
    if (!best) {
      if (answers.size * (state.length + ANSWER_SIZE) > MOST_VALUES_KEPT) answers.clear();
      answers.set(key, (best = planner.bestFirstActions(frame, state)));
    }
    return best.length === 0 ? [NO_PLAN] : best[Math.floor(frame.random() * best.length)];
  };
}

function keyOf(state: Value[], at: Location): string {
  // Most fluents are booleans or small counts, which take one character each.
  const codes: number[] = [];
  for (const value of state) {
    if (typeof value === "boolean") codes.push(value ? 1 : 0);
    else if (isSmall(value)) codes.push(value + 2);
    else if (typeof value === "object") throw new InputError("a fluent cannot hold a process", at);
  }
  return codes.length < state.length ? `\uffff${state.map(spelt).join()}` : String.fromCharCode(...codes);
}

function isSmall(value: Value): value is number {
  return typeof value === "number" && (value & 127) === value;
}

class Planner {
  private readonly actions = new Declared<{ transform: Transform; event: boolean }>("action or event");
  private readonly program: Expand;
  private readonly goal: Test;
  private readonly at: Location;

  constructor(
    reasoner: Reasoner,
    private readonly fluents: Fluents,
    outer: Scope,
  ) {
    const pure = { ...outer, special: fluents.read, inComponent: false, senses: false, draws: false };
    this.at = reasoner.at;
    for (const action of reasoner.actions) {
      if (action.name === NO_PLAN || action.name === EMPTY_PLAN) {
        throw new InputError(`an action cannot be called ${action.name}, which is a reasoning result`, action.at);
      }
      const transform = this.compileAction(action, declarationScope(pure, action.parameters));
      this.actions.add(action, { transform, event: action.event });
    }
    this.program = this.compileProgram(reasoner.program, declarationScope(pure, []));
    this.goal = compileTest(reasoner.goal, declarationScope(pure, []));
  }

  /** Depth first, dropping each branch that has already lost more than the best plan does. */
  bestFirstActions(frame: Frame, state: Value[]): Value[][] {
    const pending: Branch[] = [{ belief: [{ state, probability: 1 }], rest: { expand: this.program, variables: [] } }];
    const best = new Map<string, Value[]>();
    let highest = 0;
    let considered = 0;
    for (let branch; (branch = pending.pop());) {
      const { first = [EMPTY_PLAN], rest } = branch;
      const belief = rest ? branch.belief : where(frame, branch.belief, this.goal);
      const chance = belief.reduce((sum, { probability }) => sum + probability, 0);
      if (chance === 0 || chance < highest * (1 - TOLERANCE)) continue;
      if (rest) {
        // A plan is fixed in advance, so its ranges and values are read from the state that was perceived.
        frame.fluents = state;
        frame.variables = rest.variables;
        const branches = rest.expand(frame, { ...branch, rest: rest.rest }, rest.variables);
        for (const next of branches.reverse()) pending.push(next);
        toil(frame, belief.length + branches.length);
        this.refuseBeyondLimit((considered += belief.length + branches.length));
      } else {
        if (chance > highest * (1 + TOLERANCE)) best.clear();
        highest = Math.max(highest, chance);
        best.set(keyOf(first, this.at), first);
      }
    }
    return [...best.values()];
  }

  private refuseBeyondLimit(count: number): void {
    if (count > MOST_STATES_CONSIDERED) {
      throw new InputError(`a reasoner may consider at most ${MOST_STATES_CONSIDERED} states for a request`, this.at);
    }
  }

  private compileProgram(program: Program, scope: Scope): Expand {
    const before = (rest: Agenda | undefined, expand: Expand, variables: Value[]): Agenda => ({
      expand,
      variables,
      rest,
    });
    switch (program.kind) {
      case "do": {
        const { transform, event } = this.actions.use(program);
        const operands = program.operands.map((operand) => compileOperand(operand, scope));
        return (frame, { belief, first, rest }) => {
          const values = (frame.variables = valuesOf(operands, frame));
          const planned = first ?? (event ? undefined : [program.name, ...values]);
          return [{ belief: transform(frame, belief), first: planned, rest }];
        };
      }
      case "test": {
        const condition = compileTest(program.condition, scope);
        return (frame, branch) => [{ ...branch, belief: where(frame, branch.belief, condition) }];
      }
      case "choice":
      case "sequence": {
        const parts = program.parts.map((part) => this.compileProgram(part, scope));
        return program.kind === "choice"
          ? (_, branch, variables) => parts.map((part) => ({ ...branch, rest: before(branch.rest, part, variables) }))
          : (_, branch, variables) => [
              { ...branch, rest: parts.reduceRight((rest, part) => before(rest, part, variables), branch.rest) },
            ];
      }
      default: {
        const { name, from, to } = program.range;
        const [lowest, highest] = [compileWhole(from, scope), compileWhole(to, scope)];
        const inner = withVariable(scope, name);
        const { slot } = inner.variables.get(name)!;
        const body = this.compileProgram(program.body, inner);
        return (frame, branch, variables) => {
          const low = lowest(frame);
          const length = highest(frame) - low + 1;
          this.refuseBeyondLimit(length);
          const turns: Value[][] = [];
          for (let turn = 0; turn < length; turn++) (turns[turn] = variables.slice())[slot] = low + turn;
          return program.kind === "pick"
            ? turns.map((turn) => ({ ...branch, rest: before(branch.rest, body, turn) }))
            : [{ ...branch, rest: turns.reduceRight((rest, turn) => before(rest, body, turn), branch.rest) }];
        };
      }
    }
  }

  // Where the precondition is false, the plan fails. The effects of an outcome all read the old state.
  private compileAction({ precondition, outcomes, at }: PlanAction, scope: Scope): Transform {
    const possible = precondition ? compileTest(precondition, scope) : () => true;
    const compiled = outcomes.map(({ probability, effects }) => ({
      chance: probability ? compileNumber(probability, scope) : () => 1,
      effects: effects.map(({ fluent, value }) => ({
        position: this.fluents.position(fluent, scope),
        value: compileValue(value, scope),
      })),
    }));
    return (frame, belief) => {
      const merged = new Map<string, Belief[number]>();
      const add = (state: Value[], probability: number): void => {
        if (merged.size * state.length > MOST_VALUES_BELIEVED) {
          throw new InputError(
            `the states that a plan may be in can have at most ${MOST_VALUES_BELIEVED} fluents in all`,
            at,
          );
        }
        toil(frame, state.length);
        const key = keyOf(state, at);
        merged.set(key, { state, probability: probability + (merged.get(key)?.probability ?? 0) });
      };
      for (const { state, probability } of where(frame, belief, possible)) {
        frame.fluents = state;
        let left = 1;
        for (const { chance, effects } of compiled) {
          const share = chance(frame);
          left -= share;
          if (!(share >= 0 && left > -TOLERANCE)) {
            throw new InputError("the probabilities must not be negative, nor add up to more than 1", at);
          }
          if (share === 0) continue;
          const next = state.slice();
          for (const { position, value } of effects) next[position(frame)] = value(frame)!;
          add(next, probability * share);
        }
        if (left > TOLERANCE) add(state, probability * left);
      }
      return [...merged.values()];
    };
  }
}

function where(frame: Frame, belief: Belief, condition: Test): Belief {
  return belief.filter(({ state }) => {
    frame.fluents = state;
    return condition(frame);
  });
}
