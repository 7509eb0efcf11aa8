import type { Report } from "../../base/report.js";
import { type Markup, markup } from "../markup.js";
import pictureStyles from "../styles/picture.css" with { type: "text" };
import theme from "../styles/theme.css" with { type: "text" };
import figureStyles from "../styles/figures.css" with { type: "text" };
import verdictStyles from "../styles/verdicts.css" with { type: "text" };
import { figuresHtml } from "./figures.js";
import { tallyHtml, verdictsHtml } from "./verdicts.js";

export const reportStyles = theme + verdictStyles + figureStyles + pictureStyles;

/** A whole Report, whose graphs have been arranged. */
export function reportHtml(report: Report): Markup {
  return markup`<article class="report">
    <header><h2>${report.file}</h2>${tallyHtml(report)}</header>
    <div class="panes"><div class="words">${verdictsHtml(report)}</div><div class="figures">${figuresHtml(report)}</div></div>
  </article>`;
}
