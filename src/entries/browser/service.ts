// What a Web Worker offers. It does one thing at a time: a task for the page, or a job for another worker.
import { expose, releaseProxy, type Remote } from "comlink";
import type { Figure } from "../../base/figure.js";
import type { Report } from "../../base/report.js";
import type { Job, JobLimits } from "../../runtime/executor.js";
import { WorkerPool } from "../../runtime/pool.js";
import { type Api, createApi } from "../../tasks/api.js";
import { replyToJob } from "../../tasks/session.js";
import { type Line, type Packed, unpack } from "./crossing.js";
import { browserPlatform as platform, startWorker } from "./platform.js";

const api = createApi({ platform, pool: new WorkerPool(startWorker) });
let interruption = new AbortController();

const service = {
  async runTask(task: keyof Api, packed: Packed[], line: Line): Promise<Report> {
    interruption = new AbortController();
    const values = packed.map((value) => unpack(value, line));
    const options = { ...(values.pop() as object), signal: interruption.signal };
    try {
      return await (api[task] as (...values: unknown[]) => Promise<Report>)(...values, options);
    } finally {
      (line as Remote<Line>)[releaseProxy]();
    }
  },
  interrupt: (): void => interruption.abort(),
  runJob: (job: Job, limits: JobLimits) => replyToJob(job, limits, platform),
  identify: async (file: File) => (await import("./identify.js")).identify(file, platform),
  arrange: async (figures: Figure[]) => (await import("../../report/pictures/layout.js")).arrangeAll(figures),
  htmlFile: async (report: Report, script: string) =>
    (await import("../../report/files.js")).htmlFile([report], script),
  svgFile: async (report: Report) => (await import("../../report/files.js")).svgReportFile([report]),
};

export type Service = typeof service;

export function serve(port: MessagePort): void {
  expose(service, port);
}
