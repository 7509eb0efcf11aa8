// What a Chain implies about a state, as expressions, so that every engine gets it from the one compiler. They add two
// functions: "sum where" (guard, value, guard, value, ...) adds the values whose guards hold, and "reward" (value)
// fails unless its operand is finite and not negative.
import { group as groupBy } from "d3-array";
import { allOf, anyOf, binary, type Expression, int, not, productOf, sumOf, variable } from "../../base/expression.js";
import type { Chain, Command, RewardItem, RewardStructure } from "./chain.js";
import { rangeOf } from "./ranges.js";
import { real } from "./types.js";

/** For each action, the commands that have it, module by module. Those without an action form a single group. */
export function commandsByAction({ modules }: Chain): Map<string | undefined, Command[][]> {
  const actions = new Map<string | undefined, Command[][]>();
  const unlabelled: Command[] = [];
  for (const { commands } of modules) {
    const groups = new Map<string | undefined, Command[]>([[undefined, unlabelled]]);
    for (const command of commands) {
      const { action } = command;
      if (!groups.has(action)) {
        groups.set(action, []);
        if (!actions.has(action)) actions.set(action, []);
        actions.get(action)!.push(groups.get(action)!);
      }
      groups.get(action)!.push(command);
    }
  }
  return actions.set(undefined, [unlabelled]);
}

export function sumWhere(items: RewardItem[]): Expression {
  if (items.length === 0) return real(0);
  return { kind: "call", name: "sum where", operands: items.flatMap(({ guard, value }) => [guard, value]) };
}

// The number of an action's choices in a DTMC, and their total rate in a CTMC.
function weightOf({ kind }: Chain, groups: Command[][]): Expression {
  const weightOfCommand = ({ branches }: Command): Expression =>
    kind === "dtmc" ? real(1) : sumOf(branches.map(({ weight }) => weight));
  const product = productOf(
    groups.map((group) =>
      sumWhere(group.map((command) => ({ guard: command.guard, value: weightOfCommand(command) }))),
    ),
  );
  if (kind === "dtmc" || groups.length === 1) return product;
  // The rates of a blocked action may be meaningless.
  return sumWhere([{ guard: allOf(groups.map((group) => anyOf(group.map(({ guard }) => guard)))), value: product }]);
}

function totalWeight(chain: Chain): Expression {
  const actions = [...commandsByAction(chain).values()];
  const alone = actions.filter((groups) => groups.length === 1).flat(2);
  const shared = actions.filter((groups) => groups.length > 1);
  return sumOf([[alone], ...shared].map((groups) => weightOf(chain, groups)));
}

export function deadlockCondition(chain: Chain): Expression {
  return binary("==", totalWeight(chain), real(0));
}

export function initialCondition({ initial, variables }: Chain): Expression {
  if (!Array.isArray(initial)) return initial;
  const has = (value: number, index: number): Expression => {
    if (variables[index].type === "int") return binary("==", variable(index), int(value));
    return value ? variable(index, "bool") : not(variable(index, "bool"));
  };
  return anyOf(initial.filter(({ probability }) => probability > 0).map(({ values }) => allOf(values.map(has))));
}

function rewardOf(items: RewardItem[]): Expression {
  const checked = (value: Expression): Expression => ({
    kind: "call",
    name: "reward",
    operands: [value],
    at: value.at,
  });
  return sumWhere(items.map(({ guard, value }) => ({ guard, value: checked(value) })));
}

export const stateReward = ({ states }: RewardStructure): Expression => rewardOf(states);

// For each action that earns anything: its weight, and the reward of one transition.
function transitionRewards(
  chain: Chain,
  { transitions }: RewardStructure,
): { weight: Expression; value: Expression }[] {
  const byAction = groupBy(transitions, ({ action }) => action);
  return [...commandsByAction(chain)].flatMap(([action, groups]) => {
    const items = byAction.get(action);
    return items ? [{ weight: weightOf(chain, groups), value: rewardOf(items) }] : [];
  });
}

/** What a state earns for each step or unit of time, with the transitions out of it counted at their expected value. */
export function earningRate(chain: Chain, structure: RewardStructure): Expression {
  const actions = transitionRewards(chain, structure);
  if (actions.length === 0) return stateReward(structure);
  const earned = sumWhere(
    actions.map(({ weight, value }) => ({ guard: binary(">", weight, real(0)), value: binary("*", weight, value) })),
  );
  const choices: Expression = { kind: "call", name: "max", operands: [totalWeight(chain), real(1)] };
  return binary("+", stateReward(structure), chain.kind === "dtmc" ? binary("/", earned, choices) : earned);
}

/** A bound on `earningRate` in every state. It is Infinity if none can be told from the variables' ranges. */
export function highestEarningRate(chain: Chain, structure: RewardStructure): number {
  const highest = (value: Expression): number => rangeOf(value, chain.variables).high;
  if (chain.kind === "ctmc") return highest(earningRate(chain, structure));
  const best = transitionRewards(chain, structure).reduce((most, { value }) => Math.max(most, highest(value)), 0);
  return highest(stateReward(structure)) + best;
}
