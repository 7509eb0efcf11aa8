import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { JobReply } from "../runtime/executor.js";
import type { JobWorker, Platform } from "../runtime/platform.js";
import { WorkerPool } from "../runtime/pool.js";
import type { Host } from "../tasks/session.js";

// Node's heavier modules load on first use, to keep start-up short.
const load = createRequire(import.meta.url);
const kernels = new Map<string, Promise<WebAssembly.Module>>();

export const nodePlatform: Platform = {
  cores: availableParallelism(),
  loadKernel(name) {
    if (!kernels.has(name)) {
      kernels.set(name, Promise.resolve(new WebAssembly.Module(readFileSync(load.resolve(`#kernels/${name}`)))));
    }
    return kernels.get(name)!;
  },
  gunzip(chunks) {
    const { pipeline } = load("node:stream") as typeof import("node:stream");
    const { createGunzip } = load("node:zlib") as typeof import("node:zlib");
    // A failure reaches the reader through the stream itself.
    return pipeline(chunks, createGunzip({ chunkSize: 1 << 18 }), () => undefined);
  },
  yieldToHost: () => new Promise((resolve) => setImmediate(resolve)),
  startWorker,
};

export const nodeHost: Host = { platform: nodePlatform, pool: new WorkerPool(startWorker) };

function startWorker(): JobWorker {
  const { Worker } = load("node:worker_threads") as typeof import("node:worker_threads");
  // A worker would otherwise inherit flags, such as --input-type, that stop it from starting.
  const worker = new Worker(load.resolve("#worker"), { execArgv: [] });
  let pending: { resolve(reply: JobReply): void; reject(death: Error): void } | undefined;
  worker.on("message", (reply: JobReply) => pending?.resolve(reply));
  worker.on("error", (error) => pending?.reject(error));
  worker.on("exit", (code) => pending?.reject(new Error(`it exited with code ${code}`)));
  return {
    run: (job, limits) =>
      new Promise((resolve, reject) => {
        pending = { resolve, reject };
        worker.postMessage({ job, limits });
      }),
    setIdle: (idle) => (idle ? worker.unref() : worker.ref()),
    stop: () => void worker.terminate(),
  };
}
