// The words of a Report: its verdicts, findings and notes.
import type { Problem, Report, Result } from "../../base/report.js";
import { counted, grouped } from "../../base/wording.js";
import { exhibitsOf } from "../exhibits.js";
import { formatEffort, formatLocation, formatValue } from "../format.js";
import { classes, type Markup, markup } from "../markup.js";
import { formatFacts, formatMethods, verdictWord, type VerdictWord } from "../wording.js";
import { exhibitList, type ExhibitStyle } from "./exhibit-list.js";
import { icon } from "./icons.js";

const WORDS_BY_GRAVITY: VerdictWord[] = ["refused", "violated", "unknown", "holds", "advice"];
/** A longer list starts folded. */
const MOST_NOTES_OPEN = 3;
const MOST_SCOPES_OPEN = 2;
const LONGEST_BOLD_VALUE = 60;
const MOST_RESULTS = 500;
/** More results than this would push what follows them out of view. */
const FEW_RESULTS = 8;

export function verdictsHtml(report: Report, style: ExhibitStyle = {}): Markup {
  const { error, warnings, assumptions = [], results } = report;
  const exhibits = exhibitsOf(report);
  const parts = [resultList(report), exhibitList(exhibits, style)];
  const faultsFirst = results.length > FEW_RESULTS && exhibits[0]?.severity === "error";
  return markup`${[
    error && problem(error),
    faultsFirst ? parts.toReversed() : parts,
    notes("warning", warnings.map(placed)),
    notes("assumption", assumptions),
    !error && footer(report),
  ]}`;
}

/** How many properties got each verdict. */
export function tallyHtml({ error, results }: Pick<Report, "error" | "results">): Markup {
  return markup`<span class="tally">${error ? badge("refused", "error") : (fitBadge(results) ?? verdictBadges(results))}</span>`;
}

function verdictBadges(results: Result[]): (Markup | false)[] {
  const judged = results.filter(verdictWord);
  // A lone verdict among numbers is not about them, so it says what it is about.
  const [{ property = "" } = {}] = judged;
  const lone = judged.length < results.length && /^[a-z-]+$/.test(property) ? `${property}: ` : "";
  return WORDS_BY_GRAVITY.map((word) => {
    const count = judged.filter((result) => verdictWord(result) === word).length;
    return count > 0 && badge(word, judged.length > 1 ? `${word} · ${count}` : lone + word);
  });
}

/** The answer of an alignment is how many cases fit. Its one verdict only says that the model can complete. */
function fitBadge(results: Result[]): Markup | undefined {
  const fit = results.find(({ property }) => property === "fitting-cases");
  if (!fit || results.some(({ verdict }) => verdict === "violated")) return undefined;
  if (fit.verdict) return badge("unknown");
  const [fitting, all] = [Number(fit.value), Number(fit.details?.of)];
  if (fitting === all) return badge("holds", "every case fits");
  if (!all) return badge("warning", counted(fitting, "fitting case"));
  return badge(
    "warning",
    `${grouped(all - fitting)} of ${counted(all, "case")} deviate${all - fitting === 1 ? "s" : ""}`,
  );
}

function badge(word: VerdictWord | "warning", text: string = word): Markup {
  return markup`<span class="verdict ${word}">${icon(word)}${text}</span>`;
}

/** The many numbers of a sweep are folded away, since its plot tells them better. */
function resultList({ results, figures = [] }: Report): Markup {
  const list = markup`${resultsByScope(results)}`;
  const isSweep = figures.some(({ kind }) => kind === "series") && !results.some(verdictWord);
  if (!isSweep || results.length <= FEW_RESULTS) return list;
  return markup`<details class="scope"><summary>${counted(results.length, "result")}</summary>${list}</details>`;
}

function resultsByScope(results: Result[]): Markup[] {
  const scopes = [...new Set(results.map(({ scope }) => scope))];
  return scopes.map((scope, index) => {
    const own = results.filter((result) => result.scope === scope);
    const rest = own.length - MOST_RESULTS;
    const table = markup`<table class="results">${own.slice(0, MOST_RESULTS).map(resultRows)}</table>${
      rest > 0 && markup`<p class="aside">${counted(rest, "more result")} in the JSON</p>`
    }`;
    if (scope === undefined) return table;
    const needsAttention = own.some((result) => !["holds", "advice", undefined].includes(verdictWord(result)));
    const open = scopes.length <= MOST_SCOPES_OPEN || index === 0 || needsAttention;
    const gist =
      own.length === 1 && !verdictWord(own[0])
        ? markup`<span class="tally">${formatValue({ ...own[0], interval: undefined })}</span>`
        : tallyHtml({ results: own });
    return markup`<details class="scope" ${open && "open"}><summary><span>${scope}</span>${gist}</summary>${table}</details>`;
  });
}

function resultRows(result: Result): Markup {
  const { property, error, reason } = result;
  const { of, unit, ...details } = result.details ?? {};
  const word = verdictWord(result);
  const value = formatValue({ ...result, interval: undefined });
  const range = [formatValue(result).slice(value.length), of !== undefined && formatFacts({ of }), unit]
    .filter(Boolean)
    .join(" ");
  const remarks = [error && placed(error), reason, formatFacts(details)].filter(Boolean);
  return markup`<tbody><tr><th scope="row">${property}</th><td>${word && badge(word)} ${
    value !== "" &&
    markup`<span class="${classes("value", value.length > LONGEST_BOLD_VALUE && "long")}">${value}</span>`
  }${
    range !== "" && markup`<span class="aside"> ${range.trim()}</span>`
  }</td></tr>${remarks.map((remark) => markup`<tr><td class="aside" colspan="2">${remark}</td></tr>`)}</tbody>`;
}

function placed(problem: Problem): string {
  return [formatLocation(problem), problem.message].filter(Boolean).join(": ");
}

function problem(error: Problem): Markup {
  return markup`<p class="problem" role="alert">${icon("error")}<span>${placed(error)}</span></p>`;
}

function notes(noun: string, texts: string[]): Markup | false {
  const items = texts.map((text) => markup`<li>${text}</li>`);
  return (
    texts.length > 0 &&
    markup`<details class="notes" ${texts.length <= MOST_NOTES_OPEN && "open"}><summary>${counted(texts.length, noun)}</summary><ul>${items}</ul></details>`
  );
}

function footer(report: Report): Markup {
  const { settings, effort = [] } = report;
  const slowest = effort.toSorted((left, right) => right.seconds - left.seconds)[0];
  const lines = [
    settings && formatFacts(settings),
    slowest?.states !== undefined && formatEffort(slowest),
    formatMethods(report),
  ];
  return markup`<footer class="aside">${lines.map((line) => Boolean(line) && markup`<p>${line}</p>`)}</footer>`;
}
