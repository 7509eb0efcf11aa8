/** What the mean and variance of a sample need. */
export interface Moments {
  count: number;
  mean: number;
  /** The sum of squared deviations from the mean. */
  squares: number;
}

export const NO_MOMENTS: Moments = { count: 0, mean: 0, squares: 0 };

/** The moments of two samples together (Chan, Golub and LeVeque). Merge in a fixed order to get the same digits. */
export function mergeMoments(left: Moments, right: Moments): Moments {
  if (left.count === 0 || right.count === 0) return left.count === 0 ? right : left;
  const count = left.count + right.count;
  const gap = right.mean - left.mean;
  return {
    count,
    mean: left.mean + (gap * right.count) / count,
    squares: left.squares + right.squares + (gap * gap * left.count * right.count) / count,
  };
}
