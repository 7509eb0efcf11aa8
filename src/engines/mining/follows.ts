import type { Variant } from "./log.js";

/** The directly-follows graph of a log. Every number is a count over all cases. */
export class FollowsGraph {
  /** By activity: how often it occurs, starts a case and ends a case. */
  readonly occurrences: Float64Array;
  readonly starts: Float64Array;
  readonly ends: Float64Array;
  /** By activity: how often each other one directly follows it. */
  readonly successors: Map<number, number>[];
  emptyCases = 0;

  constructor(
    readonly size: number,
    variants: Iterable<Variant>,
  ) {
    this.occurrences = new Float64Array(size);
    this.starts = new Float64Array(size);
    this.ends = new Float64Array(size);
    this.successors = Array.from({ length: size }, () => new Map());
    for (const { trace, cases } of variants) this.add(trace, cases);
  }

  count(from: number, to: number): number {
    return this.successors[from].get(to) ?? 0;
  }

  /** The activities that occur. */
  get alphabet(): number[] {
    return positionsAboveZero(this.occurrences);
  }

  /** In the order of their ends' numbers. */
  get edges(): { from: number; to: number; count: number }[] {
    return this.successors.flatMap((row, from) =>
      Array.from(row, ([to, count]) => ({ from, to, count })).sort((left, right) => left.to - right.to),
    );
  }

  private add(trace: Int32Array, cases: number): void {
    if (trace.length === 0) {
      this.emptyCases += cases;
      return;
    }
    this.starts[trace[0]] += cases;
    this.ends[trace[trace.length - 1]] += cases;
    this.occurrences[trace[0]] += cases;
    for (let position = 1; position < trace.length; position++) {
      const row = this.successors[trace[position - 1]];
      row.set(trace[position], (row.get(trace[position]) ?? 0) + cases);
      this.occurrences[trace[position]] += cases;
    }
  }
}

export function positionsAboveZero(counts: Float64Array): number[] {
  return [...counts.keys()].filter((position) => counts[position] > 0);
}
