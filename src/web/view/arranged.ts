import type { Report } from "../../base/report.js";
import { withWorker } from "../../entries/browser/workers.js";
import { isDrawable } from "../../report/pictures/placed.js";

/** A Report whose graphs are ready to be drawn. Laying them out takes long, so a worker does it. */
export async function arranged(report: Report, signal?: AbortSignal): Promise<Report> {
  const { figures = [] } = report;
  if (figures.every((figure) => figure.kind !== "graph" || isDrawable(figure))) return report;
  const placed = await withWorker((service) => service.arrange(figures), signal);
  return { ...report, figures: placed ?? figures.filter(({ kind }) => kind !== "graph") };
}
