import { InputError, LimitReached } from "../../../base/errors.js";
import { allOf, anyOf, binary, type Expression, not, rewrite } from "../../../base/expression.js";
import type { Context } from "../../../runtime/platform.js";
import type { Chain } from "../../chains/chain.js";
import { type RunningChain, startChain } from "../../chains/compile/model.js";
import { deadlockCondition } from "../../chains/derived.js";
import { buildChain } from "../../chains/exact/build.js";
import { StateSpace } from "../../chains/exact/state-space.js";
import { initialStates } from "../../chains/initial.js";
import { MOST_TABLED, startOnTables } from "../../chains/sampling/tables.js";
import { real } from "../../chains/types.js";
import { type ChainSimulation, DEADLOCK, type Ending, type Simulator } from "../simulator.js";
import { driveSimulator } from "./drive.js";
import type { Kernel, Setting, Started } from "./kernel.js";

export async function startOnChain(simulation: ChainSimulation, setting: Setting, tabled: boolean): Promise<Started> {
  const { chain, complete } = simulation;
  const { module, workspace, imports, context } = setting;
  const terminated = deadlockCondition(chain);
  const endings = {
    terminated,
    completed: allOf([complete, terminated]),
    deadlock: allOf([not(complete), terminated]),
  };
  const meaningOf = (name: string): Expression => simulation.observations.get(name) ?? endings[name as Ending];
  const observations = setting.names.map(meaningOf);
  // A query computes in real numbers, whatever the type of what it observes.
  const asReal = (node: Expression): Expression | undefined =>
    node.kind === "label" ? binary("*", meaningOf(node.name), real(1)) : undefined;
  const watched = anyOf(
    setting.watched.map((test) => binary("!=", binary("*", rewrite(test, asReal), real(1)), real(0))),
  );
  const starts = initialStates(chain, context.budget);
  if (tabled) {
    const space = await StateSpace.build(chain, { starts }, context);
    try {
      const stuck = space.where(terminated);
      const flags = Uint32Array.from(space.where(watched), (bit, state) => bit | (stuck[state] << 1));
      const values = observations.map((observation) => space.tabulate(observation));
      const kernel = startOnTables<Kernel>(space, values, flags, chain.kind === "ctmc", module, workspace, imports);
      return { kernel, driveFor: () => undefined };
    } finally {
      space.matrix.close();
    }
  }

  const request = {
    steps: true,
    lists: false,
    conditions: [watched],
    observations: [...observations, terminated, complete],
    imports,
  };
  const running = startChain<Kernel>(chain, starts, request, module, workspace);
  const { kernel, program } = running;
  kernel.placeWalk(chain.kind === "ctmc", 0, 0);
  return {
    kernel,
    driveFor: (tracker) =>
      tracker.recorder && driveSimulator(stepByStep(simulation, running, setting.names), tracker, () => true),
    explaining: (run) => program.explaining(run),
  };
}

/** Gives nothing if the chain has more edges than `most` or than tables may, or a fault in a state that runs may miss. */
export async function countEdges(chain: Chain, most: number, context: Context): Promise<number | undefined> {
  const limits = { ...MOST_TABLED, mostEdges: Math.min(most, MOST_TABLED.mostEdges) };
  try {
    return (await buildChain(chain, { starts: initialStates(chain, context.budget), ...limits }, context)).edges;
  } catch (error) {
    if (error instanceof InputError || (error instanceof LimitReached && error.limit === "size")) return undefined;
    throw error;
  }
}

/** After the observations with these `names`, the chain has two more: whether it cannot go on, and is complete. */
function stepByStep({ activities }: ChainSimulation, running: RunningChain<Kernel>, names: string[]): Simulator {
  const { kernel, program } = running;
  const ending = (): Ending | undefined =>
    !kernel.observeChain(names.length) ? undefined : kernel.observeChain(names.length + 1) ? "completed" : DEADLOCK;
  let before: [string, number | boolean][] = [];
  return {
    reset(seed) {
      before = [];
      program.explaining(() => kernel.beginChainRun(seed));
    },
    step: () =>
      program.explaining(() => {
        const time = kernel.stepChain();
        const [command, end] = [running.firedCommand(), ending()];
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
