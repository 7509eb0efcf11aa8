import { InputError } from "../../base/errors.js";
import { constantOf } from "./clauses.js";
import type { Plan } from "./plan.js";

/** The largest constant that the widest lanes hold, in grains. */
export const LARGEST_CONSTANT = 2 ** 28;
const MOST_PARTS = 86_400_000;

/** The kernel counts time in grains: the greatest common divisor of all constants, which may be a fraction. */
export class Scale {
  /** A grain is `units / parts` of the model's unit of time. */
  private readonly units: number = 1;
  private readonly parts: number = 1;

  constructor(plan: Plan) {
    const bounds = plan.constraints.map(({ bound }) => constantOf(bound));
    const constants = [...new Set(bounds)].filter((value) => value !== undefined);
    for (const value of constants) this.parts *= denominatorOf(value * this.parts);
    if (bounds.includes(undefined) || plan.largestSetting > 0) {
      if (this.parts > 1) throw new InputError("times must be whole numbers where clocks meet variables");
    } else {
      this.units = constants.map((value) => Math.abs(Math.round(value * this.parts))).reduce(commonDivisor, 0) || 1;
    }
    if (constants.some((value) => Math.abs(this.grains(value)) > LARGEST_CONSTANT)) {
      throw new InputError("the longest time may be at most 2^28 times the greatest common divisor of all times");
    }
  }

  grains(time: number): number {
    return Math.round((time * this.parts) / this.units);
  }

  time(grains: number): number {
    return (grains * this.units) / this.parts;
  }
}

function commonDivisor(left: number, right: number): number {
  return right === 0 ? left : commonDivisor(right, left % right);
}

// By the convergents of the continued fraction.
function denominatorOf(value: number): number {
  let [previous, denominator, rest] = [0, 1, value % 1];
  const isWhole = (product: number): boolean => Math.abs(product - Math.round(product)) <= 1e-12 * Math.abs(product);
  while (!isWhole(value * denominator)) {
    const inverse = 1 / Math.abs(rest);
    const whole = Math.floor(inverse + 1e-9);
    [previous, denominator, rest] = [denominator, whole * denominator + previous, inverse - whole];
    if (!(denominator <= MOST_PARTS)) throw new InputError(`the time ${value} is too fine`);
  }
  return denominator;
}
