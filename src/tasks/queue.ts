// How a task comes to send its jobs to other machines. The queue itself belongs to the entry.
import { InputError } from "../base/errors.js";
import type { Executor } from "../runtime/executor.js";

export const DEFAULT_RECONNECT_SECONDS = 30;

export interface QueueOptions {
  /** The URL of a Valkey or Redis server, through which the jobs go to workers. */
  queue?: string;
  /** Seconds for which a server that does not answer is tried again. */
  reconnect?: number;
  /** Told when the run has to wait for the server or for a worker. */
  onNotice?: (message: string) => void;
  signal?: AbortSignal;
}

export interface QueueExecutor extends Executor {
  /** Takes back the jobs that are left, and hangs up. */
  close(): Promise<void>;
}

export interface QueueHost {
  /** Resolves once the server has a worker. */
  joinQueue?(options: QueueOptions): Promise<QueueExecutor>;
}

/** The queue that the options name, if they name one. */
export async function joinQueue(options: QueueOptions, host: QueueHost): Promise<QueueExecutor | undefined> {
  if (options.queue === undefined) return undefined;
  if (!host.joinQueue) throw new InputError("a queue can be used only from Node");
  return host.joinQueue(options);
}
