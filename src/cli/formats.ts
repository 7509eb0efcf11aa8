import type { Report } from "../base/report.js";
import { renderText, type TextStyle } from "../report/text.js";

/** How Reports go to standard output: one by one as they come, or all together at the end. */
export interface Format {
  each?(report: Report): string;
  whole?(reports: Report[]): string;
}

export const formats = {
  text: async (style) => ({ each: (report) => renderText(report, style) }),
  json: async () => ({ each: (report) => `${JSON.stringify(report)}\n` }),
  sarif: async () => ({ whole: (await import("../report/sarif.js")).renderSarif }),
  mcc: async () => ({ each: (await import("../report/contest.js")).renderContest }),
} satisfies Record<string, (style: TextStyle) => Promise<Format>>;
