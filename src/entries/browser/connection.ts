// A Web Worker as its owner sees it. worker.ts is the other side.
import { type Remote, wrap } from "comlink";

/** Calls wait in the port while the worker loads its code. */
export function serviceOf<Service>(worker: Worker): Remote<Service> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(undefined, [port2]);
  return wrap<Service>(port1);
}

/** Rejects if a worker fails to load or crashes. Each call replaces the one before. */
export function deathOf(worker: Worker): Promise<never> {
  return new Promise((_, reject) => {
    worker.onerror = ({ message }) =>
      reject(new Error(message || "soundly's worker could not be loaded; serve its files from the page's own origin"));
  });
}
