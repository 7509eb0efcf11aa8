// Certificates in the sense of Farkas' lemma: found in floating point, and then checked in whole numbers.
import type { Budget } from "../../base/budget.js";
import { LinearProgram, type Row } from "./program.js";

/** Which signs a variable may have besides zero. */
export interface Signs {
  positive: boolean;
  negative: boolean;
}

const TOLERANCE = 1e-7;
const LARGEST_SCALE = 2 ** 24;

/** The vectors with the given signs whose product with each row is at most 0. All coefficients are whole numbers. */
export class Cone {
  private constructor(
    private readonly signs: Signs[],
    private readonly rows: Row[],
    private readonly program: LinearProgram,
  ) {}

  static async open(signs: Signs[], rows: Row[], budget: Budget): Promise<Cone> {
    const ranges = signs.map(({ positive, negative }) => ({ least: negative ? -1 : 0, most: positive ? 1 : 0 }));
    const constraints = rows.map((row) => ({ row, least: -Infinity, most: 0 }));
    return new Cone(signs, rows, await LinearProgram.open(ranges, constraints, budget));
  }

  /** A whole vector of the cone whose product with `objective` is above 0. Finding none proves nothing. */
  certificate(objective: Row): Row | undefined {
    const solution = this.program.maximize(objective);
    const vector = solution && wholeMultipleOf(solution);
    return vector && isCertificate(vector, this.signs, this.rows, objective) ? vector : undefined;
  }

  close(): void {
    this.program.close();
  }
}

function isCertificate(vector: Row, signs: Signs[], rows: Row[], objective: Row): boolean {
  return (
    product(objective, vector) > 0n &&
    [...vector].every(([variable, value]) => (value > 0 ? signs[variable].positive : signs[variable].negative)) &&
    rows.every((row) => product(row, vector) <= 0n)
  );
}

export function product(row: Row, vector: Row): bigint {
  let sum = 0n;
  for (const [variable, coefficient] of row) {
    const value = vector.get(variable);
    if (value) sum += BigInt(coefficient) * BigInt(value);
  }
  return sum;
}

// Reads each value as the nearest simple fraction, and clears the denominators.
function wholeMultipleOf(values: Float64Array): Row | undefined {
  let scale = 1;
  for (const value of values) {
    scale *= denominatorOf(Math.abs(value) * scale, TOLERANCE * scale);
    if (!(scale <= LARGEST_SCALE)) return undefined;
  }
  const vector: Row = new Map();
  values.forEach((value, variable) => {
    const whole = Math.round(value * scale);
    if (whole !== 0) vector.set(variable, whole);
  });
  return vector;
}

// By continued fractions, that of the first convergent within the tolerance.
function denominatorOf(value: number, tolerance: number): number {
  let [previous, denominator] = [0, 1];
  let rest = value;
  while (Math.abs(value - Math.round(value * denominator) / denominator) > tolerance && denominator <= LARGEST_SCALE) {
    rest = 1 / (rest - Math.floor(rest));
    [previous, denominator] = [denominator, Math.floor(rest) * denominator + previous];
  }
  return denominator;
}
