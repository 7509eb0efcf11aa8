import { InputError, LimitReached } from "../../../base/errors.js";
import { allOf, anyOf, binary, type Expression, not, rewrite } from "../../../base/expression.js";
import type { Context } from "../../../runtime/platform.js";
import type { Chain } from "../../chains/chain.js";
import { startChain } from "../../chains/compile/model.js";
import { deadlockCondition } from "../../chains/derived.js";
import { buildChain } from "../../chains/exact/build.js";
import { StateSpace } from "../../chains/exact/state-space.js";
import { initialStates } from "../../chains/initial.js";
import { MOST_TABLED, startOnTables } from "../../chains/sampling/tables.js";
import { real } from "../../chains/types.js";
import { type ChainSimulation, type Ending } from "../simulator.js";
import { driveSimulator } from "./drive.js";
import type { Kernel, Setting, Started } from "./kernel.js";
import { compiledWalk, stepByStep, tabledWalk, type Tables } from "./recorded-chain.js";

export async function startOnChain(simulation: ChainSimulation, setting: Setting): Promise<Started> {
  const { chain, complete } = simulation;
  const { module, workspace, imports, tabled, recorded, context } = setting;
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
  const isTimed = chain.kind === "ctmc";
  let tables: Tables | undefined;
  if (tabled) {
    const space = await StateSpace.build(chain, { starts, ...MOST_TABLED }, context).catch((error: unknown) => {
      throw isTooLarge(error) ? new InputError("no run of this model has that seed") : error;
    });
    try {
      const stuck = space.where(terminated);
      const flags = Uint32Array.from(space.where(watched), (bit, state) => bit | (stuck[state] << 1));
      const values = recorded ? [] : observations.map((observation) => space.tabulate(observation));
      const kernel = startOnTables<Kernel>(space, values, flags, isTimed, module, workspace, imports);
      if (!recorded) return { kernel, driveFor: () => undefined };
      tables = { kernel, keys: workspace.put(space.packedStates), states: space.matrix.states };
    } finally {
      space.matrix.close();
    }
  }

  const request = {
    steps: !tabled,
    lists: tabled,
    conditions: [watched],
    observations: [...observations, terminated, complete],
    imports,
  };
  const running = startChain<Kernel>(chain, starts, request, module, workspace);
  const { kernel, program } = running;
  kernel.placeWalk(isTimed, 0, 0);
  const walk = tables ? tabledWalk(running, tables, workspace) : compiledWalk(running);
  const simulator = stepByStep(walk, running, simulation.activities, setting.names);
  return {
    kernel,
    driveFor: (tracker) => (recorded ? driveSimulator(simulator, tracker, () => true) : undefined),
    explaining: (run) => program.explaining(run),
  };
}

const isTooLarge = (error: unknown): boolean => error instanceof LimitReached && error.limit === "size";

/** Gives nothing if the chain has more edges than `most` or than tables may, or a fault in a state that runs may miss. */
export async function countEdges(chain: Chain, most: number, context: Context): Promise<number | undefined> {
  const limits = { ...MOST_TABLED, mostEdges: Math.min(most, MOST_TABLED.mostEdges) };
  try {
    return (await buildChain(chain, { starts: initialStates(chain, context.budget), ...limits }, context)).edges;
  } catch (error) {
    if (error instanceof InputError || isTooLarge(error)) return undefined;
    throw error;
  }
}
