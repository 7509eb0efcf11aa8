// Estimates as Results and curves.
import type { Series } from "../../base/figure.js";
import type { Result } from "../../base/report.js";
import { reported } from "../../engines/chains/answer.js";
import { type Estimate, widthWanted } from "../../engines/simulation/estimation/precision.js";
import { type Mean, welch } from "../../engines/simulation/estimation/welch.js";
import type { Estimand } from "../../engines/simulation/query.js";
import { normalQuantile } from "../../base/statistics/quantiles.js";

export function resultOf({ property }: Estimand, estimate: Estimate): Result {
  const { method, moments, interval, details, shortfall, violation } = estimate;
  if (violation) {
    const message = `The model is not ergodic: ${violation}. It has no single steady state; ask a transient query.`;
    const findings = [{ code: "not-ergodic", severity: "error" as const, message, elements: [] }];
    return { property, verdict: "violated", method, details, findings };
  }
  return {
    property,
    ...(shortfall && { verdict: "unknown", reason: shortfall }),
    ...(moments && { value: moments.mean }),
    ...(interval?.every(Number.isFinite) && { interval }),
    method,
    ...(details && { details }),
  };
}

/** The second configuration's mean less the first's. The power is for a true gap of `effect`, or of the wanted width. */
export function comparisonOf(estimand: Estimand, pair: Estimate[], alpha: number, effect: number | undefined): Result {
  const unusable = pair.find(({ moments, violation }) => violation || !moments);
  if (unusable) return resultOf(estimand, unusable);
  if (pair.some(({ moments }) => moments!.count < 2)) {
    return { property: estimand.property, verdict: "unknown", reason: "a comparison needs at least two runs of each" };
  }
  const shortfall = pair[0].shortfall ?? pair[1].shortfall;
  if (shortfall) return cutOffComparison(estimand, pair, alpha, shortfall);
  const [first, second] = pair.map((estimate) => meanOf(estimate, alpha));
  const { difference, interval, pValue, power } = welch(first, second, alpha);
  const gap = widthWanted(effect, first.mean, pair[0].binary);
  return {
    property: estimand.property,
    value: difference,
    interval,
    method: "Welch's test",
    details: {
      first: first.mean,
      second: second.mean,
      differs: pValue < alpha,
      p: pValue,
      power: power(gap),
      effect: gap,
    },
  };
}

// Welch's test needs counts that do not depend on the results. The difference of two intervals holds whenever both do.
function cutOffComparison({ property }: Estimand, pair: Estimate[], alpha: number, reason: string): Result {
  const [first, second] = pair.map(({ moments }) => moments!.mean);
  const [[low, high], [otherLow, otherHigh]] = pair.map(({ interval }) => interval!);
  const confidence = pair.reduce((both, { details }) => both * Number(details?.confidence ?? 1 - alpha), 1);
  return {
    property,
    verdict: "unknown",
    reason,
    value: second - first,
    interval: [otherLow - high, otherHigh - low],
    method: "the difference of two intervals",
    details: { first, second, confidence: reported(confidence) },
  };
}

// Runs that all agree show no variance, but do not prove that there is none: their interval says how much may hide.
function meanOf({ moments, interval }: Estimate, alpha: number): Mean {
  const { count, mean, squares } = moments!;
  const hidden = (interval![1] - interval![0]) / 2 / normalQuantile(1 - alpha / 2, 0, 1);
  return { count, mean, variance: squares > 0 ? squares / (count - 1) / count : hidden ** 2 };
}

/** One figure for each parameter. `configurations` names each list of estimates. */
export function curvesOf(estimands: Estimand[], configurations: Map<string, Estimate[]>): Series[] {
  const figures = new Map<string, Map<string, Series["lines"][number]>>();
  for (const [suffix, estimates] of configurations) {
    for (const [index, { point, mean }] of estimands.entries()) {
      const { moments, interval } = estimates[index];
      if (!point || !moments || !interval?.every(Number.isFinite)) continue;
      const lines = figures.get(point.parameter) ?? figures.set(point.parameter, new Map()).get(point.parameter)!;
      if (!lines.has(mean + suffix)) lines.set(mean + suffix, { name: point.curve + suffix, points: [] });
      lines.get(mean + suffix)!.points.push({ x: point.at, y: moments.mean, low: interval[0], high: interval[1] });
    }
  }
  return Array.from(figures, ([parameter, lines]) => ({
    kind: "series",
    title: `Estimates by ${parameter}`,
    xLabel: parameter,
    yLabel: "mean",
    lines: [...lines.values()],
  }));
}
