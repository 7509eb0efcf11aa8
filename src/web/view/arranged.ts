import type { Report } from "../../base/report.js";
import { withWorker } from "../../entries/browser/workers.js";

/** A Report whose graphs are ready to be drawn. Laying them out takes long, so a worker does it. */
export async function arranged(report: Report, signal?: AbortSignal): Promise<Report> {
  const { figures = [] } = report;
  if (!figures.some(({ kind }) => kind === "graph")) return report;
  const placed = await withWorker((service) => service.arrange(figures), signal);
  return { ...report, figures: placed ?? figures.filter(({ kind }) => kind !== "graph") };
}
