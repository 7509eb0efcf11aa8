import { parentPort } from "node:worker_threads";
import type { Job, JobLimits } from "../runtime/executor.js";
import { replyToJob } from "../tasks/session.js";
import { nodePlatform } from "./node-host.js";
import { ALIVE } from "./node-thread.js";

/** Makes this worker thread answer the jobs that it is sent. */
export function serveJobs(): void {
  const yieldToHost = (): Promise<void> => {
    parentPort!.postMessage(ALIVE);
    return nodePlatform.yieldToHost();
  };
  const platform = { ...nodePlatform, yieldToHost };
  parentPort!.on("message", async ({ job, limits }: { job: Job; limits: JobLimits }) => {
    parentPort!.postMessage(await replyToJob(job, limits, platform));
  });
}
