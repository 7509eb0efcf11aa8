// What is laid over a model to tell of a finding: the elements at fault, and one moment of a run.
import type { Point } from "../../base/figure.js";
import type { Witness } from "../../base/report.js";
import { type Markup, markup } from "../markup.js";

export interface Marks {
  /** The net or pool that the ids belong to. */
  scope?: string;
  faults: string[];
  /** The element that has just acted. */
  active?: string;
  /** Absent while the model's initial tokens hold. */
  tokens?: Map<string, number>;
}

/** Where an element shows its marks. */
export interface Anchor {
  id: string;
  token: Point;
  /** Where a fault is flagged. An edge has no such place, and is drawn bold. */
  corner?: Point;
}

/** The marks of a run after a number of its steps. */
export function momentOf({ initial, steps }: Witness, taken: number): Pick<Marks, "active" | "tokens"> {
  const tokens = taken === 0 ? initial : steps[taken - 1].tokens;
  return {
    active: steps[taken - 1]?.element,
    tokens: tokens || taken > 0 ? new Map(Object.entries(tokens ?? {})) : undefined,
  };
}

export function appliesTo({ scope }: Marks, pictureScope: string | undefined): boolean {
  return scope === undefined || pictureScope === undefined || scope === pictureScope;
}

export function drawMarks(anchors: Anchor[], { faults, tokens }: Marks): Markup {
  const faulty = new Set(faults);
  return markup`${anchors.map(({ id, token, corner }) => [
    faulty.has(id) && corner && badge("alert", corner, "!"),
    Boolean(tokens?.get(id)) && drawTokens(token, tokens!.get(id)!),
  ])}`;
}

export function drawTokens(at: Point, count: number): Markup {
  return badge("token", at, count === 1 ? "" : Number.isFinite(count) ? String(count) : "ω");
}

function badge(style: string, { x, y }: Point, text: string): Markup {
  const radius = text === "" ? 7 : Math.max(8, 3 + 3.5 * text.length);
  return markup`<g class="${style}"><circle cx="${x}" cy="${y}" r="${radius}"/><text class="middle" x="${x}" y="${y + 4}">${text}</text></g>`;
}
