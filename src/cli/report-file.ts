import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Report } from "../base/report.js";
import { htmlFile, svgReportFile } from "../report/files.js";

/** The text of the file that --report writes. The Reports have pictures of their models if `draw` was set. */
export function reportText(reports: Report[], format: "html" | "svg"): Promise<string> {
  if (format === "svg") return svgReportFile(reports);
  return htmlFile(reports, readFileSync(createRequire(import.meta.url).resolve("#web/report-script.js"), "utf8"));
}
