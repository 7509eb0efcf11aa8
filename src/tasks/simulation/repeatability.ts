// A simulator that keeps state over a reset has runs that depend on each other, and so wrong intervals. One that draws
// on an unseeded generator cannot be replayed. Both show when a seed is run twice.
import { InputError } from "../../base/errors.js";
import type { QueryProgram } from "../../engines/simulation/query.js";
import { compileQueries } from "../../engines/simulation/runs/compile-queries.js";
import type { Moment, Recorder } from "../../engines/simulation/runs/drive.js";
import type { Event } from "../../engines/simulation/simulator.js";
import { recordRuns } from "./replay.js";
import type { Subject } from "./subject.js";

/** Few, since a step may be slow. */
const STEPS_COMPARED = 32;

/** Refuses a simulator whose first run begins otherwise when it is made again, after the second. */
export async function checkRepeatable(subject: Subject, seed: number, program: QueryProgram): Promise<void> {
  const runs: { seed: number; steps: string[] }[] = [];
  const step = ({ activity, component, state }: Event, { time, values }: Moment): void =>
    void runs.at(-1)!.steps.push(JSON.stringify([activity, component, state, time, ...values]));
  const recorder: Recorder = {
    observations: compileQueries(program).observations,
    begin(runSeed, moment, start) {
      runs.push({ seed: runSeed, steps: [] });
      step(start, moment);
    },
    step,
    finish: (ending) => void runs.at(-1)!.steps.push(String(ending)),
    flush: () => Promise.resolve(),
  };
  await recordRuns(subject, { seed, count: 2 }, STEPS_COMPARED, recorder);
  await recordRuns(subject, { replays: runs[0].seed }, STEPS_COMPARED, recorder);
  const [first, , again] = runs;
  const parting = first.steps.findIndex((each, index) => each !== again.steps[index]);
  if (parting < 0) return;
  throw new InputError(
    `two runs with the seed ${first.seed} differ ${parting === 0 ? "at the start" : `in step ${parting}`}; ` +
      "reset must restore the whole state, and seed every random generator",
  );
}
