import { nice, ticks } from "d3-array";
import { formatNumber } from "../format.js";
import { type Markup, markup } from "../markup.js";

/** Maps numbers to one coordinate of a picture. */
export interface Scale {
  at(value: number): number;
  ticks: number[];
}

const TICKS = 5;

/** A linear scale with round ends that covers the finite values. Infinite ones come to lie at its ends. */
export function scaleFor(values: number[], from: number, to: number): Scale {
  const finite = values.filter(Number.isFinite).sort((left, right) => left - right);
  const [least = 0, most = 0] = [finite[0], finite.at(-1)];
  const [low, high] = nice(least, most > least ? most : least + (Math.abs(least) || 1), TICKS);
  return {
    at: (value) => from + (to - from) * Math.min(1, Math.max(0, (value - low) / (high - low))),
    ticks: ticks(low, high, TICKS),
  };
}

/** Upright grid lines, with their numbers and the name of the axis below. */
export function drawHorizontalAxis({ at, ticks }: Scale, top: number, bottom: number, name: string): Markup {
  const lines = ticks.map(
    (tick) =>
      markup`<path class="grid" d="M${at(tick)},${top}V${bottom}"/><text class="middle note" x="${at(tick)}" y="${bottom + 16}">${formatNumber(tick)}</text>`,
  );
  return markup`${lines}<text class="middle note" x="${(at(-Infinity) + at(Infinity)) / 2}" y="${bottom + 34}">${name}</text>`;
}

/** Level grid lines, with their numbers to the left and the name of the axis above. */
export function drawVerticalAxis({ at, ticks }: Scale, left: number, right: number, name: string): Markup {
  const lines = ticks.map(
    (tick) =>
      markup`<path class="grid" d="M${left},${at(tick)}H${right}"/><text class="right note" x="${left - 8}" y="${at(tick) + 4}">${formatNumber(tick)}</text>`,
  );
  return markup`${lines}<text class="note" x="${left}" y="${at(Infinity) - 12}">${name}</text>`;
}
