// Reports as self-contained files.
import type { Report } from "../base/report.js";
import { counted } from "../base/wording.js";
import { reportHtml, reportStyles } from "./html/report.js";
import { illustrationsOf } from "./illustrations.js";
import { Markup, markup } from "./markup.js";
import { shortened } from "./pictures/labels.js";
import { arrangeAll } from "./pictures/layout.js";
import { type Picture, svgOf } from "./pictures/picture.js";
import { svgFile } from "./pictures/standalone.js";
import pageStyles from "./styles/page.css" with { type: "text" };
import { renderText } from "./text.js";

/** The page can load nothing, from anywhere. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const PRINTED = { columns: 130, width: 7.3, height: 17 };
const MARGIN = 20;

/** One HTML page. It reads well without `script`, which lets the reader play the runs. */
export async function htmlFile(reports: Report[], script: string): Promise<string> {
  const articles = (await Promise.all(reports.map(arranged))).map(reportHtml);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${titleOf(reports)} · soundly</title>
<link rel="icon" href="data:,">
<style>${new Markup(reportStyles + pageStyles)}</style>
</head>
<body><main class="reports">${articles}</main><script>${new Markup(script)}</script></body>
</html>
`.text;
}

/** One SVG picture: for each Report, its text as the command prints it, and then its pictures. */
export async function svgReportFile(reports: Report[]): Promise<string> {
  const pictures = (await Promise.all(reports.map(arranged))).flatMap((report) => [
    printed(renderText(report).trimEnd()),
    ...illustrationsOf(report).flatMap(({ picture, figure }) => [
      printed([picture.title, figure?.kind === "graph" && figure.remark].filter(Boolean).join("\n")),
      picture,
    ]),
  ]);
  let height = MARGIN;
  const stacked = pictures.map((picture) => svgOf(picture, (height += picture.bounds.height) - picture.bounds.height));
  const width = pictures.reduce((widest, { bounds }) => Math.max(widest, bounds.width), 0);
  return svgFile({ title: titleOf(reports), bounds: { x: 0, y: 0, width, height }, body: markup`${stacked}` });
}

async function arranged(report: Report): Promise<Report> {
  return { ...report, figures: await arrangeAll(report.figures ?? []) };
}

function titleOf(reports: Report[]): string {
  return reports.length === 1 ? reports[0].file : counted(reports.length, "file");
}

/** Lines of text, of which the first is a heading. */
function printed(text: string): Picture {
  const [title, ...rest] = text.split("\n");
  const lines = [shortened(title, PRINTED.columns), ...rest.flatMap(folded)];
  const columns = lines.reduce((most, { length }) => Math.max(most, length), lines[0].length * 1.2);
  const body = lines.map(
    (line, index) =>
      markup`<text class="${index === 0 ? "heading" : "printed"}" x="${MARGIN}" y="${(index + 1) * PRINTED.height}" xml:space="preserve">${line}</text>`,
  );
  const bounds = {
    x: 0,
    y: 0,
    width: columns * PRINTED.width + 2 * MARGIN,
    height: (lines.length + 1) * PRINTED.height,
  };
  return { title, bounds, body: markup`${body}` };
}

function folded(line: string): string[] {
  const pieces = line.match(new RegExp(`.{1,${PRINTED.columns}}(?: |$)|.{${PRINTED.columns}}`, "gu")) ?? [];
  return pieces.map((piece, index) => (index === 0 ? piece : `        ${piece}`));
}
