// The child process in which a user's JavaScript module runs. It speaks the line protocol on the module's behalf.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { messageOf } from "../base/errors.js";
import type { Constants, Event, Simulator } from "../engines/simulation/simulator.js";

/** Answers go out in batches, but soon enough that slow steps are not taken for a hang. */
const MILLISECONDS_BETWEEN_FLUSHES = 5;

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

let ended = false;

function answer(simulator: Simulator, request: string): unknown {
  if (request === "step") {
    const outcome = ended ? false : simulator.step();
    if (outcome instanceof Promise) throw new Error("step must not be asynchronous");
    ended = outcome === false || outcome === "deadlock" || (typeof outcome === "object" && Boolean(outcome?.end));
    return outcome;
  }
  const operand = request.slice(request.indexOf(" ") + 1);
  if (request.startsWith("reset")) {
    ended = false;
    const start = simulator.reset(Number(operand));
    if (start instanceof Promise) throw new Error("reset must not be asynchronous");
    return { state: (start as Event | undefined)?.state };
  }
  const value = simulator.observe(operand);
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`the observation ${operand} is ${value}`);
  return value;
}

let replies = "";
let lastFlush = 0;

function flush(): void {
  write(replies);
  replies = "";
  lastFlush = Date.now();
}

function serve(simulator: Simulator | Error, request: string): void {
  try {
    if (simulator instanceof Error) throw simulator;
    replies += `${JSON.stringify(answer(simulator, request) ?? null)}\n`;
  } catch (error) {
    replies += `${JSON.stringify({ error: messageOf(error) })}\n`;
  }
  if (Date.now() - lastFlush > MILLISECONDS_BETWEEN_FLUSHES) flush();
}

process.on("exit", flush);
// A failure to load is the answer to every request.
const simulator = await loadSimulator(process.argv[2]).catch((error: unknown) => new Error(messageOf(error)));
createInterface({ input: process.stdin })
  .on("line", (request) => serve(simulator, request))
  .on("close", () => process.exit());
process.stdin.on("data", flush);
