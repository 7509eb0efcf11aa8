// The page's side of the workers. Each does one thing at a time, so that ending it harms nothing else.
import { proxy, type Remote } from "comlink";
import type { Report } from "../../base/report.js";
import { type Input, nameOf } from "../../languages/input.js";
import type { Options } from "../../languages/options.js";
import type { Api } from "../../tasks/api.js";
import { deathOf, serviceOf } from "./connection.js";
import { pack } from "./crossing.js";
import type { Service } from "./service.js";

const MOST_WORKERS = 4;
/** How long a task may take to heed its signal, and so to deliver what is known, before its worker is ended. */
const GRACE_MILLISECONDS = 500;

interface Thread {
  worker: Worker;
  service: Remote<Service>;
}

const idle: Thread[] = [];
const waiting: (() => void)[] = [];
let busy = 0;

/** Lends a worker to `work`. Resolves to undefined if the signal came first, or the work had to be cut off. */
export async function withWorker<Value>(
  work: (service: Remote<Service>) => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value | undefined> {
  if (!(await takeTurn(signal))) return undefined;
  const over = new AbortController();
  try {
    const thread = idle.pop() ?? startThread();
    const cutOff = new Promise<undefined>((resolve) =>
      onAbort(signal, over.signal, () => {
        void thread.service.interrupt();
        setTimeout(resolve, GRACE_MILLISECONDS);
      }),
    );
    let finished = false;
    try {
      return await Promise.race([
        work(thread.service).finally(() => (finished = true)),
        cutOff,
        deathOf(thread.worker),
      ]);
    } finally {
      if (finished) idle.push(thread);
      else thread.worker.terminate();
    }
  } finally {
    over.abort();
    const next = waiting.shift();
    if (next) next();
    else busy--;
  }
}

/** Waits until a worker may be used, unless the signal comes first. */
function takeTurn(signal?: AbortSignal): Promise<boolean> | boolean {
  if (signal?.aborted) return false;
  if (busy < MOST_WORKERS) return Boolean(++busy);
  return new Promise((resolve) => {
    const over = new AbortController();
    const admit = (): void => {
      over.abort();
      resolve(true);
    };
    waiting.push(admit);
    onAbort(signal, over.signal, () => {
      waiting.splice(waiting.indexOf(admit), 1);
      resolve(false);
    });
  });
}

function onAbort(signal: AbortSignal | undefined, until: AbortSignal, act: () => void): void {
  if (signal?.aborted) queueMicrotask(act);
  else signal?.addEventListener("abort", act, { signal: until });
}

function startThread(): Thread {
  // Bundlers look for exactly this form. The build puts every script in one folder.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  return { worker, service: serviceOf<Service>(worker) };
}

/** Runs a task of the API in a worker. */
export async function runTask(
  task: keyof Api,
  inputs: unknown[],
  { signal, ...options }: Options = {},
): Promise<Report> {
  const { packed, line, close } = pack([...inputs, options]);
  try {
    const report = await withWorker((service) => service.runTask(task, packed, proxy(line)), signal);
    return report ?? stoppedReport(inputs[0], options);
  } finally {
    close();
  }
}

function stoppedReport(input: unknown, { property }: Options): Report {
  const properties = property?.length ? property : ["finished"];
  return {
    file: nameOf(input as Input),
    results: properties.map((name) => ({ property: name, verdict: "unknown", reason: "stopped on request" })),
    warnings: [],
  };
}
