// The child process in which a user's JavaScript module runs. It speaks the line protocol on the module's behalf.
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf } from "../base/errors.js";
import type { Constants, Event, Simulator } from "../engines/simulation/simulator.js";

/** Answers go out in batches, but soon enough that slow steps are not taken for a hang. */
const MILLISECONDS_BETWEEN_FLUSHES = 5;
const MOST_SPELLINGS = 1000;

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
  if (request === "constants") return { names: simulator.constants };
  if (request.startsWith("reset ")) {
    ended = false;
    const start = simulator.reset(Number(request.slice("reset ".length)));
    if (start instanceof Promise) throw new Error("reset must not be asynchronous");
    return { state: (start as Event | undefined)?.state };
  }
  const operand = request.slice("observe ".length);
  const value = simulator.observe(operand);
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`the observation ${operand} is ${value}`);
  return value;
}

/** The message of an error, with the innermost place in the user's own code. */
function located(error: unknown): string {
  const frames = [
    ...String((error as Error | undefined)?.stack).matchAll(/^ +at (?:.*\()?(file:\S+|\/.+|\w:\\.+):(\d+):\d+\)?$/gm),
  ];
  const [, file, line] = frames.find(([, place]) => place !== import.meta.url && !place.includes("node_modules")) ?? [];
  return messageOf(error) + (file ? ` (${file.startsWith("file:") ? fileURLToPath(file) : file}, line ${line})` : "");
}

let replies = "";
let lastFlush = 0;

function flush(): void {
  if (replies !== "") write(`[${replies.slice(1)}]\n`);
  replies = "";
  lastFlush = Date.now();
}

// Most answers are a number or one of a few activities, for which JSON.stringify would take longer than the step.
const spellings = new Map<string, string>();

function spelt(value: unknown): string {
  if (Number.isFinite(value)) return String(value);
  if (typeof value !== "string" || spellings.size > MOST_SPELLINGS) return JSON.stringify(value) ?? "null";
  return spellings.get(value) ?? spellings.set(value, JSON.stringify(value)).get(value)!;
}

function serve(simulator: Simulator | Error, request: string): void {
  try {
    replies += `,${spelt(simulator instanceof Error ? { error: simulator.message } : answer(simulator, request))}`;
  } catch (error) {
    replies += `,${spelt({ error: located(error) })}`;
  }
  if (Date.now() - lastFlush > MILLISECONDS_BETWEEN_FLUSHES) flush();
}

process.on("exit", flush);
// A failure to load is the answer to every request.
const simulator = await loadSimulator(process.argv[2]).catch(
  (error: unknown) => new Error(`it cannot be loaded: ${located(error)}`),
);
let unfinished = "";
process.stdin
  .setEncoding("utf8")
  .on("data", (chunk: string) => {
    const requests = (unfinished + chunk).split("\n");
    unfinished = requests.pop()!;
    lastFlush = Date.now();
    for (const request of requests) serve(simulator, request);
    flush();
  })
  .on("end", () => process.exit());
