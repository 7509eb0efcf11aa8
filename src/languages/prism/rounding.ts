import type { Branch } from "../../engines/chains/chain.js";
import { numberIn } from "../../engines/chains/path-formula.js";
import { real } from "../../engines/chains/types.js";

/** PRISM's own tolerance, less a margin for the rounding of the sum. */
const MOST_DEVIATION = 0.999e-5;
/** A deviation that the engines pass over themselves. */
const NOISE = 1e-12;

/**
 * Scales constant probabilities to 1 if their sum is off by less than rounding them to the written digits explains, as
 * with three times 0.333333. A lone 0.999999 stays as it is and is refused later, since a rare branch has been left out.
 */
export function withoutRounding(branches: Branch[]): Branch[] {
  const weights = branches.map(({ weight }) => numberIn(weight));
  const sum = weights.reduce((left, right) => left + right);
  const deviation = Math.abs(sum - 1);
  if (!(deviation > NOISE && deviation < MOST_DEVIATION) || weights.some((weight) => weight < 0)) return branches;
  const spelt = weights.filter(Boolean).map((weight) => {
    const [digits, exponent] = weight.toExponential().replace(".", "").split("e");
    return { digits: digits.length, exponent: Math.min(-1, Number(exponent)) };
  });
  // Programs print a fixed number either of decimals or of significant digits.
  const digits = spelt.reduce((most, each) => Math.max(most, each.digits), 0);
  const decimals = spelt.reduce((most, each) => Math.max(most, each.digits - 1 - each.exponent), 0);
  const unitOf = ({ exponent }: { exponent: number }): number => 10 ** Math.max(-decimals, exponent + 1 - digits);
  const explained = spelt.reduce((total, each) => total + unitOf(each) / 2, 0);
  if (digits < 5 || deviation > explained * 0.999) return branches;
  return branches.map((branch, index) => ({
    ...branch,
    weight: { ...real(weights[index] / sum), at: branch.weight.at },
  }));
}
