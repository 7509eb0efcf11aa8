// A chain as a Simulator, for a log or a replay. A seed gives the run that the kernel would make by itself.
import type { Workspace } from "../../../runtime/workspace.js";
import type { RunningChain } from "../../chains/compile/model.js";
import { DEADLOCK, type Ending, type Simulator } from "../simulator.js";
import type { Kernel } from "./kernel.js";

const FIRST_ROOM = 256;

/** The kernel that walks the tables, and the address and count of the packed states. */
export interface Tables {
  kernel: Kernel;
  keys: number;
  states: number;
}

/** Moves a compiled chain along a run. A step's command is -1 if nothing was enabled. */
interface Walk {
  begin(seed: number): void;
  step(): { command: number; time: number };
}

export function compiledWalk({ kernel, firedCommand }: RunningChain<Kernel>): Walk {
  return {
    begin: (seed) => kernel.beginChainRun(seed),
    step: () => ({ time: kernel.stepChain(), command: firedCommand() }),
  };
}

/** A second kernel walks the tables, and the compiled chain follows it. */
export function tabledWalk({ kernel, program }: RunningChain<Kernel>, tables: Tables, workspace: Workspace): Walk {
  const { keyBytes } = program.layout;
  const presentKey = (): number => tables.keys + keyBytes * tables.kernel.tabledState();
  const scratchFor = (successors: number): number => workspace.allocate(successors * (keyBytes + 12));
  let room = FIRST_ROOM;
  let scratch = scratchFor(room);
  // The memory must not grow during a run, so the room is found beforehand.
  for (let state = 0; state < tables.states; state++) {
    kernel.visit(tables.keys + keyBytes * state);
    while (kernel.listSuccessors(scratch, room, 0) < 0) scratch = scratchFor((room *= 4));
  }
  return {
    begin(seed) {
      tables.kernel.beginChainRun(seed);
      kernel.startStream(seed, 1);
      kernel.visit(presentKey());
    },
    step: () => ({ time: tables.kernel.stepChain(), command: kernel.followTo(presentKey(), scratch, room) }),
  };
}

/** After the observations with these `names`, the chain has two more: whether it cannot go on, and is complete. */
export function stepByStep(
  walk: Walk,
  { kernel, program }: RunningChain<Kernel>,
  activities: string[],
  names: string[],
): Simulator {
  const ending = (): Ending | undefined =>
    !kernel.observeChain(names.length) ? undefined : kernel.observeChain(names.length + 1) ? "completed" : DEADLOCK;
  let before: [string, number | boolean][] = [];
  return {
    reset(seed) {
      before = [];
      program.explaining(() => walk.begin(seed));
    },
    step: () =>
      program.explaining(() => {
        const { command, time } = walk.step();
        const end = ending();
        return command < 0 ? end === DEADLOCK && end : { activity: activities[command], time, end };
      }),
    observe: (name) => program.explaining(() => kernel.observeChain(names.indexOf(name))),
    explain() {
      const values = program.currentValues();
      const changes = values.filter(([, value], index) => value !== (before[index]?.[1] ?? 0));
      before = values;
      return changes.map((pair) => pair.join("=")).join(", ");
    },
  };
}
