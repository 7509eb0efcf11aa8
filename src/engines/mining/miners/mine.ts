import type { Budget } from "../../../base/budget.js";
import { InputError } from "../../../base/errors.js";
import { checkChoice, checkCount } from "../../../base/option-checks.js";
import { grouped, listed } from "../../../base/wording.js";
import type { Variants } from "../log.js";
import { ABSTRACTIONS, type DiscoveryOptions, type Miner, MINERS, MINING_DEFAULTS } from "../options.js";
import { mineAlpha } from "./alpha.js";
import { mineByDecomposition } from "./decomposition.js";
import { mineHeuristics } from "./heuristics.js";
import { mineTree } from "./inductive.js";
import { type MinedNet, netOfTree } from "./net-draft.js";
import { mineTransitionSystem } from "./transition-system.js";

const MOST_ACTIVITIES = 2000;

const miners: Record<Miner, (log: Variants, budget: Budget, options: DiscoveryOptions) => Promise<MinedNet>> = {
  alpha: mineAlpha,
  decomposition: mineByDecomposition,
  heuristics: mineHeuristics,
  "transition-system": mineTransitionSystem,
  async inductive(log, budget, { noise = MINING_DEFAULTS.noise }) {
    const tree = await mineTree(log, noise, budget);
    return { ...netOfTree(tree), tree };
  },
};

export async function mine(log: Variants, miner: Miner, options: DiscoveryOptions, budget: Budget): Promise<MinedNet> {
  checkChoice("--miner", miner, MINERS);
  checkOptions(options);
  const { length } = log.activities;
  if (length === 0) throw new InputError("the log has no events to mine a model from");
  if (length > MOST_ACTIVITIES) {
    const fault = `the log has ${grouped(length)} activities, and miners take at most ${grouped(MOST_ACTIVITIES)}`;
    throw new InputError(`${fault}; check that --activity names the right column`);
  }
  return miners[miner](log, budget, options);
}

function checkOptions(options: DiscoveryOptions): void {
  const shares = {
    "--noise": options.noise,
    "--dependency": options.dependency,
    "--loop-threshold": options.loopThreshold,
    "--relative-to-best": options.relativeToBest,
    "--and-threshold": options.andThreshold,
  };
  const faulty = Object.entries(shares).filter(([, share = 0]) => !(share >= 0 && share <= 1));
  if (faulty.length > 0) throw new InputError(`${listed(faulty.map(([flag]) => flag))} must lie between 0 and 1`);
  checkCount("--observations", options.observations);
  checkCount("--horizon", options.horizon);
  checkChoice("--abstraction", options.abstraction, ABSTRACTIONS);
}
