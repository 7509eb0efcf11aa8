// Reports as JUnit XML, which CI services show as tests: a suite for each file, and a case for each Result.
import { type Report, type Result, type Status, statusOf } from "../base/report.js";
import { formatValue } from "./format.js";
import { type Markup, markup } from "./markup.js";
import { renderText } from "./text.js";

export const JUNIT_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="soundly">\n';
export const JUNIT_TAIL = "</testsuites>\n";

/** What is unknown is an error and not a skipped test, since it fails the run as well. */
const ELEMENTS = { 1: "failure", 2: "error", 3: "error" };
const TYPES = { 1: "violated", 2: "bad-input", 3: "unknown" };

export function junitSuite(report: Report): string {
  const { file, error, seconds = 0 } = report;
  const results = error ? [{ property: "can be read", error }] : report.results;
  const statuses = results.map((result) => statusOf({ file, results: [result], warnings: [] }));
  const count = (...wanted: Status[]): number => statuses.filter((status) => wanted.includes(status)).length;
  return markup`  <testsuite name="${file}" tests="${results.length}" failures="${count(1)}" errors="${count(2, 3)}" skipped="0" time="${seconds.toFixed(3)}">
${results.map((result, index) => testCase(file, result, statuses[index]))}  </testsuite>
`.text;
}

function testCase(file: string, result: Result, status: Status): Markup {
  const { property, scope, error, reason, findings } = result;
  const name = scope === undefined ? property : `${property} (${scope})`;
  const start = markup`    <testcase classname="${file}" name="${name}" file="${file}"`;
  if (status === 0 && !findings?.length && formatValue(result) === "") return markup`${start}/>\n`;
  // The account goes without its heading and its footer.
  const lines = renderText({ file, results: [result], warnings: [] })
    .split("\n")
    .slice(1, -2);
  const account = lines.map((line) => markup`${line.slice(2)}\n`);
  if (status === 0) return markup`${start}><system-out>${account}</system-out></testcase>\n`;
  const message = error?.message ?? reason ?? findings?.[0]?.message ?? `${property} is ${result.verdict}`;
  const element = ELEMENTS[status];
  return markup`${start}><${element} type="${TYPES[status]}" message="${message}">${account}</${element}></testcase>\n`;
}
