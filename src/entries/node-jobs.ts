import { parentPort } from "node:worker_threads";
import type { Job, JobLimits } from "../runtime/executor.js";
import { replyToJob } from "../tasks/session.js";
import { nodePlatform } from "./node-host.js";

/** Makes this worker thread answer the jobs that it is sent. */
export function serveJobs(): void {
  parentPort!.on("message", async ({ job, limits }: { job: Job; limits: JobLimits }) => {
    parentPort!.postMessage(await replyToJob(job, limits, nodePlatform));
  });
}
