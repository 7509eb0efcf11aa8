import type { Report } from "../base/report.js";
import type { Summary } from "../report/summary.js";
import { renderText, type TextStyle } from "../report/text.js";

/** How Reports go to standard output, one by one as they come. */
export interface Format {
  head?: string;
  each(report: Report): string;
  tail?(summary: Summary): string;
  /** What the format has no room for, and standard error must tell. */
  asides?(report: Report): string[];
  /** Set if the tail tells the summary. Otherwise it goes to standard error. */
  summarises?: boolean;
}

export const formats = {
  text: async (style) => ({
    each: (report) => renderText(report, style),
    tail: (summary) => (summary.files > 1 ? `\n${summary.text}` : ""),
    summarises: true,
  }),
  summary: async () => ({ each: () => "", tail: (summary) => summary.text, summarises: true }),
  json: async () => ({ each: (report) => `${JSON.stringify(report)}\n` }),
  async csv() {
    const { CSV_HEAD, csvRows } = await import("../report/csv.js");
    return { head: CSV_HEAD, each: csvRows };
  },
  async junit() {
    const { JUNIT_HEAD, JUNIT_TAIL, junitSuite } = await import("../report/junit.js");
    return { head: JUNIT_HEAD, each: junitSuite, tail: () => JUNIT_TAIL };
  },
  async sarif() {
    const { renderSarif } = await import("../report/sarif.js");
    // A log is one JSON value, so what it tells of is kept until the end.
    const kept: Report[] = [];
    const each = ({ file, error, warnings, findings, results }: Report): string => {
      const notable = results.filter((result) => result.verdict !== "holds" || result.findings?.length);
      kept.push({ file, error, warnings, findings, results: notable });
      return "";
    };
    return { each, tail: () => renderSarif(kept) };
  },
  html: async () => new (await import("../report/overview.js")).Overview(),
  async mcc() {
    const { renderContest, causesOfFailure } = await import("../report/contest.js");
    return { each: renderContest, asides: causesOfFailure };
  },
} satisfies Record<string, (style: TextStyle) => Promise<Format>>;
