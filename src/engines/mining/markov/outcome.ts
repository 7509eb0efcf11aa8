// The chance of an outcome, and the rewards of the runs that reach it. PCTL has no word for those: its expected reward
// is infinite as soon as one run misses the goal.
import type { Expression } from "../../../base/expression.js";
import type { RewardStructure } from "../../chains/chain.js";
import { earningRate } from "../../chains/derived.js";
import { Checker } from "../../chains/exact/checker.js";
import { rewardUntil } from "../../chains/exact/paths.js";
import { complement, positive, without, type Values } from "../../chains/exact/sets.js";
import type { StateSpace } from "../../chains/exact/state-space.js";

export interface Prospect {
  chance: number;
  /** The mean of a reward over the runs that reach the goal, of which there must be some. */
  meanOf(reward: RewardStructure): Promise<number>;
}

/** From the one state in which `after` holds, or else from the start. Gives nothing if no run comes to that state. */
export async function prospectOf(
  space: StateSpace,
  goal: Expression,
  after?: Expression,
): Promise<Prospect | undefined> {
  const { chain, matrix, starts } = space;
  const origin = after && space.where(after).indexOf(1);
  if (origin === -1) return undefined;
  const atOrigin = (values: Values): number =>
    origin === undefined
      ? starts.reduce((sum, { probability }, state) => sum + probability * values[state], 0)
      : values[origin];
  const eventually: Expression = { kind: "temporal", operator: "F", operands: [goal] };
  const chances = await new Checker(space).values({ kind: "query", operator: "P", operands: [eventually] });
  const chance = Math.min(1, atOrigin(chances));
  const settled = complement(without(positive(chances), space.where(goal)));
  const meanOf = async (reward: RewardStructure): Promise<number> => {
    // What a state earns counts for that share of the runs through it which go on to the goal.
    const rewards = space.tabulate(earningRate(chain, reward)).map((rate, state) => rate * chances[state]);
    return atOrigin(await rewardUntil(matrix, rewards, settled)) / chance;
  };
  return { chance, meanOf };
}
