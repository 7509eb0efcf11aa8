// Findings with their runs and repairs. The markup holds all that a page needs to play a run on the model.
import type { Repair, Witness } from "../../base/report.js";
import { counted } from "../../base/wording.js";
import { type Exhibit, leadingExhibit } from "../exhibits.js";
import { formatLocation, formatNumber } from "../format.js";
import { classes, type Markup, markup } from "../markup.js";
import { momentOf } from "../pictures/marks.js";
import { icon, iconButton } from "./icons.js";

export interface ExhibitStyle {
  /** A repair gets a button if an editor can apply it. */
  canApply?(edits: Repair["edits"]): boolean;
}

const MOST_EXHIBITS = 100;
/** Of a longer run, this many steps are listed from each end. */
const STEPS_AT_EACH_END = 200;

export function exhibitList(exhibits: Exhibit[], style: ExhibitStyle): Markup | false {
  if (exhibits.length === 0) return false;
  const leading = leadingExhibit(exhibits);
  const items = exhibits.slice(0, MOST_EXHIBITS).map((exhibit, index) => {
    const { severity, message, scope, elements, code, witness, repairs = [] } = exhibit;
    const about = [code && severity, code, scope, formatLocation({ line: exhibit.line })].filter(Boolean).join(" · ");
    return markup`<details class="exhibit ${severity}" data-exhibit="${index}" data-marks="${JSON.stringify({ scope, faults: elements })}" ${exhibit === leading && "open"}>
      <summary>${icon(severity)}<span><span class="message">${message.replace(/^[a-z]/, (letter) => letter.toUpperCase())}</span><span class="aside">${about}</span></span></summary>
      ${repairs.map((repair) => repairHtml(repair, style))}${witness && runHtml(witness)}
    </details>`;
  });
  const rest = exhibits.length - items.length;
  return markup`<div class="exhibits">${items}${rest > 0 && markup`<p class="aside">${counted(rest, "more finding")} in the JSON</p>`}</div>`;
}

function repairHtml({ description, edits, sound }: Repair, { canApply }: ExhibitStyle): Markup {
  const button = markup`<button type="button" class="primary" data-edits="${JSON.stringify(edits)}" aria-label="Apply: ${description}">Apply</button>`;
  return markup`<p class="repair"><span><b>Repair:</b> ${description}${sound && " (makes it sound)"}</span>${canApply?.(edits) && button}</p>`;
}

function runHtml(witness: Witness): Markup {
  const { steps, loopFrom, seed } = witness;
  const skipped = Math.max(0, steps.length - 2 * STEPS_AT_EACH_END);
  const rows = Array.from({ length: steps.length + 1 - skipped }, (_, row) => {
    const taken = row > STEPS_AT_EACH_END ? row + skipped : row;
    return [
      skipped > 0 && row === STEPS_AT_EACH_END + 1 && markup`<li class="aside">… ${counted(skipped, "step")} …</li>`,
      taken - 1 === loopFrom && markup`<li class="aside">then again and again:</li>`,
      stepHtml(witness, taken),
    ];
  });
  const lacksTokens = steps.at(-1)?.tokens !== undefined && steps.some(({ tokens }) => !tokens);
  return markup`<div class="run">
    <div class="controls needs-script" role="group" aria-label="Play the run">
      ${iconButton("first", "To the start")}${iconButton("back", "Step back")}
      <button type="button" class="square" data-action="play" title="Play" aria-label="Play" aria-pressed="false">${icon("run")}${icon("pause")}</button>
      ${iconButton("next", "Step forward")}${iconButton("last", "To the end")}
      <output class="aside"></output>
    </div>
    <ol class="steps">${rows}</ol>${lacksTokens && markup`<p class="aside">The run is too long to show its tokens after every step.</p>`}${seed !== undefined && markup`<p class="aside">seed ${String(seed)}</p>`}
  </div>`;
}

function stepHtml(witness: Witness, taken: number): Markup {
  const { label = "at the start", minor, time, values } = witness.steps[taken - 1] ?? {};
  const { active, tokens } = momentOf(witness, taken);
  const moment = JSON.stringify({ active, tokens: tokens && [...tokens] });
  const state = Object.entries(values ?? {}).map(
    ([name, value]) => `${name} = ${typeof value === "number" ? formatNumber(value) : value}`,
  );
  return markup`<li><button type="button" class="${classes("step", (minor || taken === 0) && "minor")}" data-taken="${taken}" data-moment="${moment}" tabindex="-1">${[
    markup`<span class="number">${taken > 0 && taken}</span><span>${label}</span>`,
    time !== undefined && markup`<span class="time">@${formatNumber(time)}</span>`,
    state.length > 0 && markup`<span class="values aside">${state.join(", ")}</span>`,
  ]}</button></li>`;
}
