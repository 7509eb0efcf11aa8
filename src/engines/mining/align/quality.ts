// How well a model and a log agree, from their alignments.
import type { Variant } from "../log.js";
import { type Alignment, forEachMove } from "./alignment.js";
import { type Labels, NO_LABEL } from "./labels.js";

/** One minus the cost's share of the worst: a log move for every event, and then the model's shortest run. */
export function traceFitness(cost: number, events: number, shortestRun: number): number {
  return cost === 0 ? 1 : Math.max(0, 1 - cost / (events + shortestRun));
}

/** The mean of a measure over all cases. Without cases it is 1. */
export function meanOverCases(variants: Variant[], measure: (index: number) => number): number {
  const cases = variants.reduce((sum, variant) => sum + variant.cases, 0);
  return cases === 0 ? 1 : variants.reduce((sum, variant, index) => sum + variant.cases * measure(index), 0) / cases;
}

export function fitnessOf(variants: Variant[], alignments: Alignment[], shortestRun: number): number {
  return meanOverCases(variants, (index) =>
    traceFitness(alignments[index].cost, variants[index].trace.length, shortestRun),
  );
}

type Prefix = Map<number, Prefix>;

/**
 * Of the activities that the model allows after each prefix of the aligned traces, the share that some case takes
 * there (Adriansyah and others, 2015). The alignments must list what is allowed.
 */
export function precisionOf(variants: Variant[], alignments: Alignment[], { ofTransition }: Labels): number {
  const root: Prefix = new Map();
  const visits = alignments.map((alignment) => {
    const prefixes: Prefix[] = [];
    let prefix = root;
    forEachMove(alignment, (_kind, _position, transition) => {
      const label = transition < 0 ? NO_LABEL : ofTransition[transition];
      if (label === NO_LABEL) return;
      prefixes.push(prefix);
      if (!prefix.has(label)) prefix.set(label, new Map());
      prefix = prefix.get(label)!;
    });
    return prefixes;
  });
  let [taken, allowed] = [0, 0];
  visits.forEach((prefixes, index) =>
    prefixes.forEach((prefix, step) => {
      for (const label of alignments[index].allowed![step]) {
        allowed += variants[index].cases;
        if (prefix.has(label)) taken += variants[index].cases;
      }
    }),
  );
  return allowed === 0 ? 1 : taken / allowed;
}
