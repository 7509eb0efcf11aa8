// The chance of an outcome, and the rewards of the runs that reach it. PCTL has no word for those: its expected reward
// is infinite as soon as one run misses the goal.
import { sum } from "d3-array";
import type { Expression } from "../../../base/expression.js";
import type { Branch } from "../../chains/chain.js";
import { stateReward } from "../../chains/derived.js";
import { Checker } from "../../chains/exact/checker.js";
import { rewardUntil } from "../../chains/exact/paths.js";
import { complement, positive, without, type Values } from "../../chains/exact/sets.js";
import type { StateSpace } from "../../chains/exact/state-space.js";
import { numberIn } from "../../chains/path-formula.js";
import { real } from "../../chains/types.js";

export interface Prospect {
  chance: number;
  /** The mean of the reward with this index over the runs that reach the goal, of which there must be some. */
  meanOf(reward: number): Promise<number>;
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
  const chanceFrom = new Map(Array.from(chances, (each, state) => [space.valuesOf(state)[0][1], each]));
  // The solver takes no negative rewards, so gains and refunds are summed apart.
  const partOf = async (reward: number, sign: number): Promise<number> => {
    // What a step earns counts for that share of the runs through it which go on to the goal.
    const share = ({ weight, updates, earnings }: Branch): number =>
      numberIn(weight) *
      Math.max(0, sign * (earnings?.[reward] ?? 0)) *
      (chanceFrom.get(numberIn(updates[0].value)) ?? 0);
    const states = chain.modules[0].commands.map(({ guard, branches }) => ({
      guard,
      value: real(sum(branches, share)),
    }));
    if (states.every(({ value }) => numberIn(value) === 0)) return 0;
    return atOrigin(await rewardUntil(matrix, space.tabulate(stateReward({ states, transitions: [] })), settled));
  };
  const meanOf = async (reward: number): Promise<number> =>
    ((await partOf(reward, 1)) - (await partOf(reward, -1))) / chance;
  return { chance, meanOf };
}
