/**
 * An event log as integer columns and a table of variants. Events are numbered case by case, in their order within the
 * case. Activities are numbered in the order of their names, so nothing depends on the order of the cases in a file.
 */
export interface Log extends Variants {
  caseIds: string[];
  /** Case N has the events from `caseStarts[N]` up to `caseStarts[N + 1]`. */
  caseStarts: Int32Array;
  /** The variant of each case. */
  caseVariants: Int32Array;
  /** The activity of each event. */
  events: Int32Array;
  /** Absent if no event has a time. */
  times?: Times;
  /** The further attributes of events that `options.columns` names, under those names. */
  columns: Map<string, Column>;
  /** Attributes of cases, with one code for each case. */
  caseColumns: Map<string, Column>;
  /** The cost of each event, if the log has such an attribute. */
  costs?: Column;
}

/** The control flow of a log: all that miners and replayers need. */
export interface Variants {
  activities: string[];
  /** The distinct traces, the most frequent first. */
  variants: Variant[];
}

export interface Variant {
  trace: Int32Array;
  /** How many cases have this trace. */
  cases: number;
}

export interface Times {
  /** Dates are milliseconds since 1970; numbers are in the log's own unit. */
  kind: "date" | "number";
  /** By event; NaN where it has none. */
  values: Float64Array;
  /** By event, the minutes by which its local time was ahead of UTC. */
  offsets: Int16Array;
  /** Set if the order of events is certain but their dates are not: the message for whoever needs durations. */
  doubt?: string;
}

/** The value in row N is `values[codes[N]]`. Code 0 is the empty text, and stands for a missing value. */
export interface Column {
  name: string;
  /** The XES type, where the file gives one. */
  type?: string;
  values: string[];
  codes: Int32Array;
}

export function caseCountOf({ variants }: Pick<Variants, "variants">): number {
  return variants.reduce((sum, { cases }) => sum + cases, 0);
}

/** Gathers equal traces. It keeps the arrays that it is given. */
export class VariantTable {
  readonly variants: Variant[] = [];
  private readonly byHash = new Map<number, number[]>();

  /** Counts a trace, and gives the number of its variant. */
  add(trace: Int32Array, cases = 1): number {
    let hash = trace.length;
    for (let position = 0; position < trace.length; position++)
      hash = Math.imul(hash ^ trace[position], 0x9e3779b1) + 1;
    let candidates = this.byHash.get(hash >> 2);
    if (!candidates) this.byHash.set(hash >> 2, (candidates = []));
    for (const index of candidates) {
      if (compareTraces(this.variants[index].trace, trace) !== 0) continue;
      this.variants[index].cases += cases;
      return index;
    }
    candidates.push(this.variants.length);
    return this.variants.push({ trace, cases }) - 1;
  }
}

/** The variants of traces and their counts, the most frequent first. */
export function variantsOf(traces: Iterable<Variant>): Variant[] {
  const table = new VariantTable();
  for (const { trace, cases } of traces) table.add(trace, cases);
  return table.variants.sort(byFrequency);
}

export function byFrequency(left: Variant, right: Variant): number {
  return right.cases - left.cases || compareTraces(left.trace, right.trace);
}

function compareTraces(left: Int32Array, right: Int32Array): number {
  const shared = Math.min(left.length, right.length);
  for (let position = 0; position < shared; position++) {
    if (left[position] !== right[position]) return left[position] - right[position];
  }
  return left.length - right.length;
}
