// The host's side of assembly/simulate: one simulator and some estimates, for as many runs as are asked.
import { InputError, LimitReached, messageOf } from "../../../base/errors.js";
import { counted } from "../../../base/wording.js";
import { startModel } from "../../../runtime/assemble.js";
import type { Context } from "../../../runtime/platform.js";
import { Workspace } from "../../../runtime/workspace.js";
import { type Tally, TALLY_CELLS, tallyFrom } from "../estimation/tally.js";
import type { Entry, QueryProgram } from "../query.js";
import type { Simulation } from "../simulator.js";
import { type CompiledQueries, compileQueries, FRAME_HEADER } from "./compile-queries.js";
import { type Drive, type Recorder, STEPS_AT_ONCE, Tracker } from "./drive.js";
import type { Kernel, Started } from "./kernel.js";
import { OBSERVATIONS } from "./row.js";
import { startSimulation } from "./start.js";

/** What to run, as plain data. */
export interface Experiment {
  simulation: Simulation;
  program: QueryProgram;
  entries: Entry[];
  seed: number;
  /** Experiments on different streams are independent. */
  stream: number;
  /** Takes the place of every run's own seed. */
  replays?: number;
  /** Walks a chain by its tables, which is faster once they are built. */
  tabled?: boolean;
}

/** Tables use the random numbers in another way, so their runs have seeds of their own, by which a replay knows them. */
export const FIRST_TABLED_SEED = 2 ** 31;

const [FINISHED, RESET, ADVANCE] = [0, 1, 2];
const LISTS = 3;
const CHAIN_STEPS_AT_ONCE = 100_000;

const compiled = new WeakMap<QueryProgram, CompiledQueries>();

/** Opens a Runner, hands it to `use`, and closes it. */
export async function withRunner<Value>(
  experiment: Experiment,
  context: Context,
  recorder: Recorder | undefined,
  use: (runner: Runner) => Promise<Value>,
): Promise<Value> {
  const { simulation, program, entries, replays = 0, tabled = replays >= FIRST_TABLED_SEED } = experiment;
  if (!compiled.has(program)) compiled.set(program, compileQueries(program));
  const { module, errors, observations, watched } = compiled.get(program)!;
  const names = [...observations, ...(recorder?.observations ?? [])];
  const workspace = new Workspace(context.budget);
  let drive: Drive | undefined;
  try {
    const imports = { queries: startModel<object>(module, workspace, errors) };
    const setting = {
      module: await context.platform.loadKernel("simulate"),
      workspace,
      imports,
      names,
      watched,
      tabled,
      recorded: recorder !== undefined,
      context,
    };
    const { kernel, driveFor, explaining } = await startSimulation(simulation, setting);
    placeFrames(kernel, workspace, experiment);
    kernel.setRootSeed(experiment.seed, experiment.stream, tabled ? FIRST_TABLED_SEED : 0);
    const row = workspace.allocate(8 * (OBSERVATIONS + names.length));
    kernel.placeRow(row, names.length);
    const tallies = workspace.allocate(8 * TALLY_CELLS * entries.length);
    const lists = workspace.allocate(4 * LISTS * (entries.length + 1));
    const tracker = new Tracker(workspace.view(Float64Array, row, OBSERVATIONS + names.length), names, recorder);
    const cells = workspace.view(Float64Array, tallies, TALLY_CELLS * entries.length);
    drive = driveFor(tracker);
    return await use(new Runner(experiment, { kernel, drive, explaining }, tracker, { cells, lists }, context));
  } finally {
    drive?.close();
    workspace.close();
  }
}

function placeFrames(kernel: Kernel, workspace: Workspace, { program, entries }: Experiment): void {
  const cells = FRAME_HEADER + program.arity;
  const frames = new Float64Array(cells * entries.length);
  const words = new Int32Array(frames.buffer);
  entries.forEach(({ definition, operands }, index) => {
    words[2 * cells * index] = definition;
    frames.set(operands, cells * index + FRAME_HEADER);
  });
  kernel.placeFrames(workspace.put(frames), workspace.put(frames), 8 * cells, entries.length);
}

export class Runner {
  private readonly kernel: Kernel;
  /** The steps of the driven runs before the present one. */
  private earlierSteps = 0;
  /** The seed of the driven run under way. */
  private seed?: number;
  private inReset = false;

  /** Without a drive, the kernel runs the chain itself. */
  constructor(
    private readonly experiment: Experiment,
    private readonly running: Pick<Started, "kernel" | "explaining"> & { drive?: Drive },
    private readonly tracker: Tracker,
    private readonly memory: { cells: Float64Array; lists: number },
    private readonly context: Context,
  ) {
    this.kernel = running.kernel;
  }

  get steps(): number {
    const { earlierSteps, idleSteps } = this.kernel;
    return this.earlierSteps + earlierSteps.value + this.tracker.steps - idleSteps.value;
  }

  /** Evaluates the entries on the runs with these numbers. */
  async sample(first: number, count: number, stepLimit: number): Promise<Tally[]> {
    const { cells, lists } = this.memory;
    this.kernel.startRuns(cells.byteOffset, lists, first, count, stepLimit);
    await this.serve(false);
    await this.finishRun();
    return this.experiment.entries.map((_, index) => tallyFrom(cells.subarray(TALLY_CELLS * index)));
  }

  /** Begins a run over which the entries are integrated. End the last with `finishRun`. */
  startLongRun(run: number): void {
    this.kernel.startLongRun(this.memory.cells.byteOffset, run);
  }

  /** Takes the long run up to a step, and gives the time. */
  async timeAtStep(step: number): Promise<number> {
    this.kernel.setGoal(step, Infinity);
    await this.serve(true);
    return this.tracker.time;
  }

  /** Takes the long run up to a time, and gives the integral of each entry from the start. */
  async areasAt(time: number): Promise<number[]> {
    this.kernel.setGoal(Infinity, time);
    await this.serve(true);
    const areas = this.experiment.entries.map((_, index) => this.kernel.areaOf(index));
    return areas.every(Number.isFinite) ? areas : this.blame(new InputError("a steady-state query gave no number"));
  }

  async finishRun(): Promise<void> {
    if (this.seed === undefined) return;
    await this.running.drive!.finish()?.catch((error: unknown) => this.blame(error));
    await this.tracker.recorder?.flush();
    this.seed = undefined;
  }

  private async serve(longRun: boolean): Promise<void> {
    const { drive, explaining = (run) => run() } = this.running;
    const serveChain = (): number =>
      this.kernel.serveChain(longRun, CHAIN_STEPS_AT_ONCE, this.experiment.entries.length);
    for (let finished = false; !finished;) {
      try {
        finished = drive ? await this.serveSlice(drive, longRun) : explaining(serveChain) === FINISHED;
      } catch (error) {
        this.blame(error);
      }
      await this.tracker.recorder?.flush();
      await this.context.budget.pause();
    }
  }

  // Only a simulator in another process makes promises, and the others must not pay for waiting on nothing.
  private async serveSlice(drive: Drive, longRun: boolean): Promise<boolean> {
    const { kernel, tracker } = this;
    for (let work = 0; work < STEPS_AT_ONCE;) {
      const request = kernel.nextRequest(longRun);
      if (request === FINISHED) return true;
      const { steps } = tracker;
      if (request === RESET) {
        const finishing = this.seed === undefined ? undefined : drive.finish();
        if (finishing) await finishing;
        this.earlierSteps += steps;
        this.seed = this.experiment.replays ?? kernel.runSeed();
      }
      this.inReset = request === RESET;
      const pending = request === RESET ? drive.reset(this.seed!) : request === ADVANCE && drive.advance();
      if (pending) await pending;
      this.inReset = false;
      work += request === ADVANCE ? tracker.steps - steps : 1;
    }
    return false;
  }

  // Steps are taken in batches, so a fault may lie some way past the last step counted.
  private blame(error: unknown): never {
    if (error instanceof LimitReached) throw error;
    // An interrupt also reaches a simulator's process, whose exit is then no fault.
    this.context.budget.check();
    const { seed = this.kernel.runSeed(), tracker } = this;
    const { drive } = this.running;
    const run = `${!drive ? "in" : this.inReset ? "at the start of" : `after ${counted(tracker.steps, "step")} of`} the run`;
    const steps = tracker.steps + (drive ? STEPS_AT_ONCE : CHAIN_STEPS_AT_ONCE);
    const advice =
      this.inReset || this.experiment.replays !== undefined ? "" : `; repeat it with --replay ${seed} --steps ${steps}`;
    const message = `the simulation failed ${run} with seed ${seed}: ${messageOf(error)}${advice}`;
    throw new InputError(message, error instanceof InputError ? error.problem : {});
  }
}
