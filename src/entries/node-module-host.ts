// The child process in which a user's JavaScript module runs. It speaks the line protocol on the module's behalf.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { messageOf } from "../base/errors.js";
import type { Constants, Simulator } from "../engines/simulation/simulator.js";

// What the module prints must not be taken for an answer.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

async function loadSimulator(path: string): Promise<Simulator> {
  const module = (await import(pathToFileURL(path).href)) as Simulator & {
    default?: Simulator | ((constants: Constants) => Simulator);
  };
  const exported = module.default ?? module;
  const simulator = typeof exported === "function" ? await exported(JSON.parse(process.env.SOUNDLY_CONST!)) : exported;
  const missing = (["reset", "step", "observe"] as const).find((name) => typeof simulator?.[name] !== "function");
  if (missing) throw new Error(`the module has no function ${missing}`);
  return simulator;
}

const loading = loadSimulator(process.argv[2]);
// A failure to load is the answer to the first request.
loading.catch(() => undefined);
let ended = false;

async function answer(request: string): Promise<unknown> {
  const simulator = await loading;
  const [verb, operand] = request.split(/ (.*)/);
  if (verb === "observe") {
    const value = await simulator.observe(operand);
    if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`the observation ${operand} is ${value}`);
    return value;
  }
  if (verb === "reset") {
    ended = false;
    return void (await simulator.reset(Number(operand)));
  }
  const outcome = ended ? false : await simulator.step();
  ended = outcome === false || outcome === "deadlock" || (typeof outcome === "object" && Boolean(outcome?.end));
  return outcome;
}

for await (const request of createInterface({ input: process.stdin })) {
  const reply = await answer(request).catch((error: unknown) => ({ error: messageOf(error) }));
  write(`${JSON.stringify(reply ?? null)}\n`);
}
