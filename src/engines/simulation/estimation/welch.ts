// Welch's test of two means, and its power.
import type { Interval } from "../../../base/statistics/intervals.js";
import { normalCdf, studentCdf, studentQuantile } from "../../../base/statistics/quantiles.js";

/** An estimated mean with the variance of that estimate, and the count of independent values behind it. */
export interface Mean {
  mean: number;
  variance: number;
  count: number;
}

export interface Comparison {
  /** The second mean less the first. */
  difference: number;
  interval: Interval;
  pValue: number;
  /** The probability of detecting a true gap of the given size. */
  power(gap: number): number;
}

const QUADRATURE_POINTS = 400;
/** The standard deviations of the sample's scale that the quadrature spans on each side. */
const QUADRATURE_REACH = 8;

/** At least one variance must be above 0, and both counts above 1. */
export function welch(first: Mean, second: Mean, alpha: number): Comparison {
  const variance = first.variance + second.variance;
  const error = Math.sqrt(variance);
  const freedom =
    1 / ((first.variance / variance) ** 2 / (first.count - 1) + (second.variance / variance) ** 2 / (second.count - 1));
  const critical = studentQuantile(1 - alpha / 2, freedom);
  const difference = second.mean - first.mean;
  return {
    difference,
    interval: [difference - critical * error, difference + critical * error],
    pValue: 2 * studentCdf(-Math.abs(difference) / error, freedom),
    power: (gap) => chanceBeyond(critical, freedom, gap / error),
  };
}

// P(|T| > critical) for the non-central T = (Z + shift) / S, by the midpoint rule over the density of S, which is the
// root of a chi-squared variable over its degrees of freedom.
function chanceBeyond(critical: number, freedom: number, shift: number): number {
  const reach = QUADRATURE_REACH / Math.sqrt(2 * freedom);
  const lowest = Math.max(0, 1 - reach);
  let [chance, mass] = [0, 0];
  for (let point = 0.5; point < QUADRATURE_POINTS; point++) {
    const scale = lowest + ((1 + reach - lowest) * point) / QUADRATURE_POINTS;
    const density = Math.exp((freedom - 1) * Math.log(scale) - (freedom * (scale * scale - 1)) / 2);
    chance += density * (normalCdf(shift - critical * scale, 0, 1) + normalCdf(-shift - critical * scale, 0, 1));
    mass += density;
  }
  return chance / mass;
}
