import { InputError } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { startKernel } from "../../../runtime/kernel.js";
import { ENDINGS } from "../query.js";
import type { SimulatingPlatform, Simulation } from "../simulator.js";
import { ConnectionDrive } from "./drive-connection.js";
import { driveSimulator } from "./drive.js";
import type { Kernel, Setting, Started } from "./kernel.js";

const unused = (): number => 0;
const NO_CHAIN = { walk: unused, observe: unused, listBranches: unused };

/** Starts the kernel on a simulation of any kind. */
export async function startSimulation(simulation: Simulation, setting: Setting): Promise<Started> {
  if (simulation.kind === "chain") return (await import("./start-chain.js")).startOnChain(simulation, setting);
  const { module, workspace, imports, context } = setting;
  const kernel = startKernel<Kernel>(module, workspace, { ...imports, model: NO_CHAIN });
  if (simulation.kind === "scel") {
    const { ScelMachine } = await import("../scel/machine.js");
    const checkLimits = (): void => context.budget.check();
    const surroundings = { startStream: kernel.startStream, uniform: kernel.uniform.original, checkLimits };
    return {
      kernel,
      driveFor: (tracker) => driveSimulator(new ScelMachine(simulation.system, surroundings), tracker, () => true),
    };
  }
  const { name, constants } = simulation;
  const own = (context.platform as SimulatingPlatform).simulators?.get(name);
  if (!own) throw new InputError(`the simulator ${quoted(name)} has not been named to this host`);
  return {
    kernel,
    driveFor: (tracker) =>
      "create" in own
        ? driveSimulator(own.create(constants), tracker, (observation) => !ENDINGS.includes(observation))
        : new ConnectionDrive(own.connect(constants), tracker, context.budget),
  };
}
