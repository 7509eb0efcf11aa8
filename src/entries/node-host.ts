import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { Platform } from "../runtime/platform.js";
import { WorkerPool } from "../runtime/pool.js";
import type { Host } from "../tasks/session.js";
import { startWorker } from "./node-thread.js";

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

export const nodeHost: Host = {
  platform: nodePlatform,
  pool: new WorkerPool(startWorker),
  joinQueue: async (options) => (await import("./queue/run.js")).joinQueue(options),
};
