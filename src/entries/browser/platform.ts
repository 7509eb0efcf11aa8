// The Platform inside a Web Worker.
import kernelUrls from "#kernel-urls";
import { chunksOf } from "../../languages/input.js";
import type { Job, JobLimits, JobReply } from "../../runtime/executor.js";
import type { JobWorker, Platform } from "../../runtime/platform.js";
import { deathOf, serviceOf } from "./connection.js";

const kernels = new Map<string, Promise<WebAssembly.Module>>();

export const browserPlatform: Platform = {
  cores: navigator.hardwareConcurrency || 1,
  loadKernel(name) {
    if (!kernels.has(name)) kernels.set(name, fetchKernel(name));
    return kernels.get(name)!;
  },
  gunzip,
  // A timer would be held back by 4 ms, and by a second in a hidden tab.
  yieldToHost: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(undefined);
    }),
  startWorker,
};

// Compiled from bytes, since streaming compilation fails on hosts that do not know the media type of WebAssembly.
async function fetchKernel(name: string): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(kernelUrls[name]);
    if (!response.ok) throw new Error(`${response.url} could not be loaded (status ${response.status})`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (failure) {
    kernels.delete(name);
    throw failure;
  }
}

function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const source = chunks[Symbol.asyncIterator]();
  const compressed = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await source.next();
      if (done) controller.close();
      else controller.enqueue(value as Uint8Array<ArrayBuffer>);
    },
  });
  return chunksOf(compressed.pipeThrough(new DecompressionStream("gzip")));
}

/** Jobs run in further copies of this worker, each with a memory of its own, so no cross-origin isolation is needed. */
export function startWorker(): JobWorker {
  const worker = new Worker(location.href, { type: "module" });
  const remote = serviceOf<{ runJob(job: Job, limits: JobLimits): Promise<JobReply> }>(worker);
  return {
    run: (job, limits) => Promise.race([remote.runJob(job, limits) as Promise<JobReply>, deathOf(worker)]),
    setIdle: () => undefined,
    stop: () => worker.terminate(),
  };
}
