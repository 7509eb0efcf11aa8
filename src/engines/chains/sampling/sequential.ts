// The methods that decide after each path whether to go on. They take the paths in order, on the calling thread.
import type { Budget } from "../../../base/budget.js";
import { InputError } from "../../../base/errors.js";
import type { Threshold } from "../../../base/expression.js";
import { betaQuantile } from "../../../base/statistics/quantiles.js";
import {
  bayesFactorTest,
  type BetaPrior,
  posteriorInterval,
  probabilityRatioTest,
  type Test,
} from "../../../base/statistics/sequential.js";
import { type Answer, reported } from "../answer.js";
import { type ChainOptions, DEFAULT_CONFIDENCE, DEFAULT_WIDTH } from "../options.js";
import { numberIn } from "../path-formula.js";
import { BLOCK, type Sampler } from "./sampler.js";
import { undecidedAdvice, verdictWithin } from "./verdict.js";

const UNIFORM_PRIOR: BetaPrior = [1, 1];
const FIRST_BLOCK = 32;

/** The paths so far. An undecided one is counted both ways. */
export interface Counts {
  paths: number;
  successes: number;
  undecided: number;
  /** The numbers of the first paths with the outcomes 0 and 1. */
  firsts: [number | undefined, number | undefined];
}

/** Gives the answer, or nothing while it needs more paths. */
export type Rule = (counts: Counts) => Answer | undefined;

export function sequentialRule(threshold: Threshold | undefined, options: ChainOptions): Rule {
  const { method, confidence = DEFAULT_CONFIDENCE, width = DEFAULT_WIDTH, prior = UNIFORM_PRIOR, samples } = options;
  if (!threshold) {
    if (method === "sprt") throw new InputError("SPRT tests a threshold, as in P>=0.9, and cannot estimate P=?");
    return bayesianEstimate(options, prior);
  }
  const bound = numberIn(threshold.value);
  const margin = method === "sprt" ? width : 0;
  if (bound - margin <= 0 || bound + margin >= 1) {
    throw new InputError(`--method ${method} needs a threshold more than ${margin} away from 0 and 1`);
  }
  if (method === "sprt") {
    const test = probabilityRatioTest(bound, width, 1 - confidence);
    return testing(test, threshold, samples, {
      method: "sampling: SPRT",
      details: { confidence, "no promise within": width },
    });
  }
  const details = { "Bayes factor": reported(1 / (1 - confidence)), prior: `Beta(${prior.join(", ")})` };
  return testing(bayesFactorTest(bound, prior, 1 - confidence), threshold, samples, {
    method: "sampling: Bayesian test",
    details,
  });
}

function testing(test: Test, threshold: Threshold, mostPaths: number | undefined, facts: Answer): Rule {
  return ({ paths, successes, undecided }) => {
    const atWorst = test(successes, paths);
    const atBest = undecided > 0 ? test(successes + undecided, paths) : atWorst;
    if (atWorst === "above") return { verdict: verdictWithin(threshold, 1, 1), ...facts };
    if (atBest === "below") return { verdict: verdictWithin(threshold, 0, 0), ...facts };
    if (atWorst && atBest) return { verdict: "unknown", reason: undecidedAdvice(undecided), ...facts };
    if (paths === mostPaths)
      return { verdict: "unknown", reason: "the test needs more paths; raise --samples", ...facts };
    return undefined;
  };
}

function bayesianEstimate({ confidence = DEFAULT_CONFIDENCE, width, samples }: ChainOptions, prior: BetaPrior): Rule {
  const isWidthOpen = samples !== undefined && width === undefined;
  const posterior = (successes: number, paths: number): ReturnType<typeof posteriorInterval> => {
    const found = posteriorInterval(successes, paths, prior, width ?? DEFAULT_WIDTH);
    if (!isWidthOpen) return found;
    const quantile = (mass: number): number => betaQuantile(mass, prior[0] + successes, prior[1] + paths - successes);
    return { ...found, interval: [quantile((1 - confidence) / 2), quantile((1 + confidence) / 2)], mass: confidence };
  };
  return ({ paths, successes, undecided }) => {
    if (samples !== undefined && paths < samples) return undefined;
    const atWorst = posterior(successes, paths);
    const atBest = undecided > 0 ? posterior(successes + undecided, paths) : atWorst;
    const mass = Math.min(atWorst.mass, atBest.mass);
    if (samples === undefined && mass < confidence) return undefined;
    return {
      ...(undecided === 0 ? { value: reported(atWorst.mean) } : { reason: undecidedAdvice(undecided) }),
      interval: [atWorst.interval[0], atBest.interval[1]],
      method: "sampling: Bayesian estimate",
      details: { "posterior mass": reported(mass), prior: `Beta(${prior.join(", ")})` },
    };
  };
}

/** Samples until each rule has its answer. */
export async function applyRules(
  sampler: Sampler,
  rules: Rule[],
  budget: Budget,
): Promise<{ answer: Answer; counts: Counts }[]> {
  const states = rules.map((rule) => ({
    rule,
    answer: undefined as Answer | undefined,
    counts: { paths: 0, successes: 0, undecided: 0, firsts: [undefined, undefined] } as Counts,
  }));
  for (
    let first = 0, size = FIRST_BLOCK;
    states.some(({ answer }) => !answer);
    first += size, size = Math.min(2 * size, BLOCK)
  ) {
    await sampler.sample(first, size, budget, { activity: "sampling", done: first, unit: "paths" });
    states.forEach((state, index) => {
      const { counts } = state;
      for (const outcome of sampler.outcomes(index)) {
        if (state.answer) break;
        if (Number.isNaN(outcome)) counts.undecided++;
        else counts.firsts[outcome] ??= counts.paths;
        counts.successes += outcome || 0;
        counts.paths++;
        state.answer = state.rule(counts);
      }
    });
  }
  return states.map(({ answer, counts }) => ({ answer: answer!, counts }));
}
