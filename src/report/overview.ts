// One HTML page for many Reports, without pictures or scripts. It is written as they come, so the summary stands last
// in the text and is moved to the top by the styles.
import { type Report, statusOf } from "../base/report.js";
import { counted, grouped } from "../base/wording.js";
import { tallyHtml } from "./html/verdicts.js";
import { Markup, markup } from "./markup.js";
import overviewStyles from "./styles/overview.css" with { type: "text" };
import pageStyles from "./styles/page.css" with { type: "text" };
import theme from "./styles/theme.css" with { type: "text" };
import verdictStyles from "./styles/verdicts.css" with { type: "text" };
import { type Summary, titlesOf } from "./summary.js";
import { renderText } from "./text.js";

export class Overview {
  /** A number for each group of the summary, which stands for its title in classes and ids. */
  private readonly numbers = new Map<string, number>();

  readonly head = markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>Overview · soundly</title>
<link rel="icon" href="data:,">
<style>${new Markup(theme + verdictStyles + pageStyles + overviewStyles)}</style>
</head>
<body><main class="overview"><section class="files" aria-label="Files">
`.text;

  each(report: Report): string {
    const titles = [...titlesOf(report)];
    const groups = titles.map((title) => ` group-${this.numberOf(title)}`);
    const account = renderText(report).split("\n").slice(1, -1);
    return markup`<details class="file${statusOf(report) !== 0 && " group-faulty"}${groups}"><summary><span class="name">${report.file}</span><span class="aside">${titles.join(", ")}</span>${tallyHtml(report)}</summary><pre>${account.map((line) => markup`${line.slice(2)}\n`)}</pre></details>\n`
      .text;
  }

  /** Each group is a radio button that shows its files alone. */
  tail({ headline, groups, files, faulty }: Summary): string {
    const choices = [
      { key: "faulty", title: "all that did not pass", count: faulty },
      ...groups.map(({ title, count }) => ({ key: String(this.numberOf(title)), title, count })),
    ];
    const rules = choices.map(({ key }) => `.overview:has(#show-${key}:checked) .file:not(.group-${key})`);
    const buttons = choices.map(
      ({ key, title, count }) =>
        markup`<label><input type="radio" name="show" id="show-${key}"> ${title} <b>${grouped(count)}</b></label>`,
    );
    return markup`</section><header><h1>${headline}</h1>
<fieldset><legend class="aside">Show</legend><label><input type="radio" name="show" checked> all ${counted(files, "file")}</label>${buttons}</fieldset>
</header></main><style>${rules.join(",")}{display:none}</style></body>
</html>
`.text;
  }

  private numberOf(title: string): number {
    if (!this.numbers.has(title)) this.numbers.set(title, this.numbers.size);
    return this.numbers.get(title)!;
  }
}
