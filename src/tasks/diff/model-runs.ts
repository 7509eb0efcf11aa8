// Random runs of a model, to set beside a log.
import type { RunLog } from "../../engines/simulation/diff/runs.js";
import { CUT_OFF, RESET } from "../../engines/simulation/simulator.js";
import type { Input } from "../../languages/input.js";
import { LogRecorder } from "../simulation/log-recorder.js";
import { recordRuns } from "../simulation/replay.js";
import type { Subject } from "../simulation/subject.js";

const LEAST_RUNS = 100;
const MOST_RUNS_TO_WEIGH = 300;
const MOST_STEPS_TO_WEIGH = 500;
/** Leaves room for a model's silent steps. */
const STEPS_FOR_AN_EVENT = 10;

interface Extent {
  count: number;
  steps: number;
}

/** As many runs as the log has cases, and as long as its longest. */
export function runsLike(runLog: RunLog): Extent {
  const steps = lengthsOf(runLog).reduce((longest, { length }) => Math.max(longest, length), 1);
  return { count: Math.max(LEAST_RUNS, runLog.log.caseIds.length), steps };
}

/** Enough to tell which edges are likely. No run goes further than a case that was cut off, which had no such chance. */
export function runsToWeigh(runLog: RunLog): Extent {
  const { count, steps } = runsLike(runLog);
  const shortest = lengthsOf(runLog).reduce(
    (least, { length, cutOff }) => (cutOff ? Math.min(least, length) : least),
    Math.min(MOST_STEPS_TO_WEIGH, STEPS_FOR_AN_EVENT * steps),
  );
  return { count: Math.min(MOST_RUNS_TO_WEIGH, count), steps: Math.max(1, shortest) };
}

function lengthsOf({ log: { variants, activities } }: RunLog): { length: number; cutOff: boolean }[] {
  const isStep = (activity: number): boolean => ![RESET, CUT_OFF].includes(activities[activity]);
  return variants.map(({ trace }) => ({
    length: trace.filter(isStep).length,
    cutOff: activities[trace.at(-1)!] === CUT_OFF,
  }));
}

/** A chain's runs are XES, which keeps those that have no activity. */
export async function sampleOf(subject: Subject, seed: number, { count, steps }: Extent): Promise<Input> {
  const { kind } = subject.simulation;
  const format = kind === "chain" ? "xes" : "csv";
  let content = "";
  const recorder = new LogRecorder((text) => (content += text), format, kind, []);
  await recordRuns(subject, { seed, count }, steps, recorder);
  await recorder.close();
  return { name: `runs.${format}`, content };
}
