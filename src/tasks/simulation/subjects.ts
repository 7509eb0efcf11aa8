// What a file or a user's own simulator is to the simulation engine.
import { InputError, LimitReached, messageOf } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import { askForConstants } from "../../engines/simulation/runs/drive-connection.js";
import type { ScelSystem } from "../../engines/simulation/scel/system.js";
import type { Constants, OwnSimulator } from "../../engines/simulation/simulator.js";
import type { Contents, NetUse } from "../../languages/notation.js";
import type { Options } from "../../languages/options.js";
import { inlineExecutor, type Executor, type Job } from "../../runtime/executor.js";
import type { Context } from "../../runtime/platform.js";
import { handleJob } from "../jobs.js";
import { checkAgainst, type Subject } from "./subject.js";

export function constantsOf(given: Options["const"] = {}): Constants {
  if (typeof given !== "string") return given;
  const pairs = given.split(",").map((pair) => {
    const [name, text = ""] = pair.split(/=(.*)/).map((part) => part.trim());
    if (name === "" || text === "") throw new InputError(`${quoted(pair)} gives no constant a value, as N=5 does`);
    if (text === "true" || text === "false") return [name, text === "true"];
    return [name, Number.isFinite(Number(text)) ? Number(text) : text.replace(/^"(.*)"$/, "$1")];
  });
  return Object.fromEntries(pairs) as Constants;
}

export async function subjectOf(
  contents: Contents,
  constants: Constants,
  { net, use }: { net?: string; use: NetUse },
  context: Context,
): Promise<Subject> {
  const simulation = await contents.simulation?.();
  if (simulation?.kind === "scel") return scelSubject(simulation.system, constants, context);
  if (!contents.nets && !contents.chain) throw new InputError("this kind of file cannot be simulated");
  const { chainSubject, netSubject } = await import("./chain-subjects.js");
  if (!contents.nets) return chainSubject(contents, constants, context);
  if (Object.keys(constants).length > 0) throw new InputError("a net has no constants");
  return netSubject(await contents.nets(use), net, context);
}

/** `shared` tells that jobs go to other machines, to which the simulator must have been named as well. */
export async function ownSubject(
  own: OwnSimulator,
  constants: Constants,
  context: Context,
  shared: boolean,
): Promise<Subject> {
  if (Object.keys(constants).length > 0) await checkConstants(own, constants, context);
  const platform = { ...context.platform, simulators: new Map([[own.name, own]]) };
  const local = "connect" in own ? sideBySide(context.executor.width) : inlineExecutor(handleJob);
  return {
    simulation: { kind: "own", name: own.name, constants },
    checkObservation: () => undefined,
    usual: ["completed", "deadlock"],
    context: { ...context, platform, executor: shared ? context.executor : local },
  };
}

async function checkConstants(own: OwnSimulator, constants: Constants, { budget }: Context): Promise<void> {
  let names: unknown;
  try {
    names = "create" in own ? own.create(constants).constants : await askForConstants(own.connect(constants), budget);
  } catch (error) {
    if (error instanceof LimitReached) throw error;
    throw new InputError(`the simulator failed when asked for its "constants": ${messageOf(error)}`);
  }
  const taken = Array.isArray(names) ? names.map(String) : [];
  const unknown = Object.keys(constants).find((name) => !taken.includes(name));
  if (unknown === undefined) return;
  const advice =
    taken.length > 0 ? `it has ${listed(taken.map(quoted))}` : 'it must list those that it takes as its "constants"';
  throw new InputError(`the simulator has no constant ${quoted(unknown)}; ${advice}`);
}

/** For jobs that mostly wait for processes of their own. */
function sideBySide(width: number): Executor {
  return {
    width,
    async *run<Output>(jobs: Iterable<Job> | AsyncIterable<Job>, context: Context): AsyncIterable<Output> {
      const running: Promise<unknown>[] = [];
      try {
        for await (const job of jobs) {
          const output = handleJob(job, context);
          // A failure counts only when its turn comes.
          output.catch(() => undefined);
          if (running.push(output) === width) yield (await running.shift()) as Output;
        }
        for (const output of running) yield (await output) as Output;
      } finally {
        await Promise.allSettled(running);
      }
    },
  };
}

function scelSubject(written: ScelSystem, given: Constants, context: Context): Subject {
  const unknown = Object.keys(given).find((name) => !written.constants.some((constant) => constant.name === name));
  if (unknown !== undefined) throw new InputError(`the system has no constant ${quoted(unknown)}`);
  const constants = written.constants.map((constant): ScelSystem["constants"][number] => {
    if (!Object.hasOwn(given, constant.name)) return constant;
    const value = given[constant.name];
    const type = typeof value === "boolean" ? "bool" : "double";
    return {
      ...constant,
      value:
        typeof value === "string" ? { kind: "label", name: value } : { kind: "literal", type, value: Number(value) },
    };
  });
  const declared = written.observations.map(({ name }) => name);
  const names = [...declared, "stuck", "components"];
  return {
    simulation: { kind: "scel", system: { ...written, constants } },
    checkObservation: checkAgainst((name) => names.includes(name), names),
    usual: declared.length > 0 ? declared : ["completed", "deadlock"],
    context,
  };
}
