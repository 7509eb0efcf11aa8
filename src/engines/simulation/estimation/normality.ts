import { normalCdf } from "../../../base/statistics/quantiles.js";
import { tallyOf } from "./tally.js";

/** Critical values of the adjusted statistic, by level, when mean and variance come from the sample. */
const CRITICAL = { 0.01: 1.035, 0.001: 1.44 };
/** Values that spread by less than this share of the wanted width cannot mislead, whatever their distribution. */
const NEGLIGIBLE_SPREAD = 0.1;

/** The Anderson-Darling test, with Stephens's adjustment for the sample's size. */
export function looksNormal(values: number[], level: keyof typeof CRITICAL, width: number): boolean {
  const { count, mean, squares } = tallyOf(values);
  const deviation = Math.sqrt(squares / (count - 1));
  if (!(deviation > NEGLIGIBLE_SPREAD * width)) return true;
  const scores = values.map((value) => (value - mean) / deviation).sort((left, right) => left - right);
  const logCdf = (score: number): number => Math.log(normalCdf(score, 0, 1));
  const sum = scores.reduce(
    (total, score, rank) => total + (2 * rank + 1) * (logCdf(score) + logCdf(-scores[count - 1 - rank])),
    0,
  );
  return (-count - sum / count) * (1 + 0.75 / count + 2.25 / count ** 2) <= CRITICAL[level];
}
