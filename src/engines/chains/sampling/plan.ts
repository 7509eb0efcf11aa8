// What the sampler is to do, as plain data that can travel in a job.
import { bool, type Expression } from "../../../base/expression.js";
import type { Chain, InitialState } from "../chain.js";
import { hasQuery, type PathFormula, pathFormulaOf, rewardFormulaOf } from "../path-formula.js";

/** A number that each path yields: whether it satisfies a formula, or its reward in the structure with this index. */
export type Quantity =
  PathFormula | (Omit<PathFormula, "operator"> & { operator: "reach" | "cumulative" | "instant"; reward: number });

export interface SamplingPlan {
  chain: Chain;
  starts: InitialState[];
  /** They share their paths. */
  quantities: Quantity[];
  seed: number;
  pathLength: number;
}

/** As many as the kernel has monitors. */
export const MOST_QUANTITIES = 14;

/** The quantity whose mean a property asks about, or why sampling cannot answer it. */
export function quantityOf(property: Expression): Quantity | string {
  if (property.kind !== "query" || (property.operator !== "P" && property.operator !== "R")) {
    return "only a single P or R query can be sampled";
  }
  const [path] = property.operands;
  if (hasQuery(path)) return "a nested query cannot be sampled";
  if (property.operator === "P")
    return pathFormulaOf(path) ?? "a formula with several temporal operators cannot be sampled";
  const formula = rewardFormulaOf(path);
  const open = {
    hold: bool(true),
    goal: bool(false),
    from: 0,
    to: Infinity,
    negated: false,
    reward: property.reward as number,
  };
  if (formula && "goal" in formula) return { ...open, ...formula };
  if (formula && "time" in formula) return { ...open, operator: formula.operator, to: formula.time };
  return "of the rewards, only F, C<=t and I=t can be sampled";
}
