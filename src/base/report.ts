import type { Figure } from "./figure.js";

/** The answer for one input: plain data that holds its evidence, from which every view is drawn. */
export interface Report extends Outcome {
  /** The input's name, as given. */
  file: string;
  /** The notation that the input was read as. */
  notation?: string;
  warnings: Problem[];
  /** Why the input could not be used at all. */
  error?: Problem;
  /** Wall-clock time for the whole input. */
  seconds?: number;
}

/** What one analysis adds to a Report. */
export interface Outcome {
  results: Result[];
  warnings?: Problem[];
  /** Findings that belong to no single property, such as structural faults. */
  findings?: Finding[];
  /** The readings of the input that the results rest on. */
  assumptions?: string[];
  figures?: Figure[];
  /** What each search cost. It varies from run to run, which is why it is kept out of `results`. */
  effort?: Effort[];
  /** What was detected or drawn: an encoding, columns, a seed. */
  settings?: Record<string, string | number | boolean>;
}

export type Verdict = "holds" | "violated" | "unknown";

/** The answer to one question. */
export interface Result {
  /** A property's name, or the formula exactly as given. */
  property: string;
  /** The id of a YAWL net or a BPMN pool; absent for the whole model. */
  scope?: string;
  verdict?: Verdict;
  /** A string for "Infinity" and for whole numbers past 2^53. */
  value?: number | string;
  /** The confidence interval of an estimate. */
  interval?: [number, number | "Infinity"];
  /** Why this property was refused. */
  error?: Problem;
  /** How the answer was reached. */
  method?: string;
  /** Why the verdict is unknown, and what would help. */
  reason?: string;
  /** Set on a property that was not asked for by name and whose violation is only advice. */
  advice?: boolean;
  /** Further facts that the same input and seed repeat, such as the number of paths. */
  details?: Record<string, string | number | boolean>;
  findings?: Finding[];
  /** Evidence that is no fault, such as the run that satisfies `E<> f`. */
  witness?: Witness;
}

export interface Location {
  line?: number;
  column?: number;
  /** The id of the element concerned. */
  element?: string;
}

export interface Problem extends Location {
  message: string;
}

export interface Finding extends Location {
  /** A stable name for the kind of finding. */
  code: string;
  severity: "error" | "warning" | "advice";
  message: string;
  /** The ids of the elements at fault, the most telling first. */
  elements: string[];
  scope?: string;
  witness?: Witness;
  repairs?: Repair[];
}

/** A run of the model. */
export interface Witness {
  /** Tokens by element id before the first step. */
  initial?: Record<string, number>;
  steps: Step[];
  /** The steps from this index on repeat for ever. */
  loopFrom?: number;
  /** The seed that repeats a sampled run. */
  seed?: number;
}

export interface Step {
  /** The step in the user's own names. */
  label: string;
  element?: string;
  /** Bookkeeping, such as the end of a task, that a short account may leave out. */
  minor?: boolean;
  time?: number;
  /** Tokens by element id after the step. */
  tokens?: Record<string, number>;
  /** Variables after the step. */
  values?: Record<string, number | boolean | string>;
}

/** A change to the model that was checked to remove a fault without adding one. */
export interface Repair {
  description: string;
  /** Edits in the terms of the model's notation. */
  edits: { kind: string; element: string; [detail: string]: unknown }[];
  /** Whether the repaired model is wholly sound. */
  sound: boolean;
}

export interface Effort {
  method: string;
  scope?: string;
  seconds: number;
  states?: number;
  /** What `states` counts, if not states. */
  unit?: string;
  bytes?: number;
}

/** Joins the outcomes of several analyses of one input. */
export function mergeOutcomes(outcomes: Outcome[]): Outcome & { warnings: Problem[] } {
  const findings = outcomes.flatMap((outcome) => outcome.findings ?? []);
  const assumptions = [...new Set(outcomes.flatMap((outcome) => outcome.assumptions ?? []))];
  const figures = outcomes.flatMap((outcome) => outcome.figures ?? []);
  const effort = outcomes.flatMap((outcome) => outcome.effort ?? []);
  const settings = outcomes.flatMap((outcome) => Object.entries(outcome.settings ?? {}));
  return {
    results: outcomes.flatMap((outcome) => outcome.results),
    warnings: outcomes.flatMap((outcome) => outcome.warnings ?? []),
    ...(findings.length > 0 && { findings }),
    ...(assumptions.length > 0 && { assumptions }),
    ...(figures.length > 0 && { figures }),
    ...(effort.length > 0 && { effort }),
    ...(settings.length > 0 && { settings: Object.fromEntries(settings) }),
  };
}

/** A count as a Result holds it. */
export function countValue(count: number | bigint): number | string {
  return count <= Number.MAX_SAFE_INTEGER ? Number(count) : String(count);
}

/** 0 all holds or is answered, 1 something is violated, 2 bad input, 3 something is unknown. */
export type Status = 0 | 1 | 2 | 3;

export const UNKNOWN: Status = 3;

const STATUS_BY_PRECEDENCE: Status[] = [2, 1, 3];

export function worstStatus(statuses: Status[]): Status {
  return STATUS_BY_PRECEDENCE.find((status) => statuses.includes(status)) ?? 0;
}

/** The command's exit status for a Report. Advice never counts. */
export function statusOf(report: Report): Status {
  if (report.error) return 2;
  return worstStatus(
    report.results.map(({ error, advice, verdict }) => {
      if (error) return 2;
      if (advice) return 0;
      return verdict === "violated" ? 1 : verdict === "unknown" ? 3 : 0;
    }),
  );
}
