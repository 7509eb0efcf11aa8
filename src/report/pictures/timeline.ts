// A timed run: a row for each step, with a bar for the task that it ends, or else for the time that passed before it.
import type { Witness } from "../../base/report.js";
import { formatNumber } from "../format.js";
import { markup } from "../markup.js";
import { drawHorizontalAxis, scaleFor } from "./axes.js";
import { CHARACTER_WIDTH, shortened } from "./labels.js";
import { rectangle } from "./nodes.js";
import type { Picture } from "./picture.js";

const WIDTH = 820;
const ROW = 22;
const TOP = 12;
const LONGEST_LABEL = 60;
const MOST_ROWS = 80;

export function isTimed({ steps }: Witness): boolean {
  return steps.some(({ time }) => time !== undefined && time > 0);
}

export function drawTimeline(title: string, { steps }: Witness): Picture {
  const starts = new Map<string | undefined, number[]>();
  const timed = steps.flatMap(({ label, element, minor, time }, index) => {
    if (time === undefined) return [];
    if (element !== undefined && !minor && !starts.get(element)?.push(time)) starts.set(element, [time]);
    const began = minor ? starts.get(element)?.shift() : undefined;
    return { label: shortened(label, LONGEST_LABEL), minor, time, began, taken: index + 1 };
  });
  // Bookkeeping is left out, unless it has a bar.
  const telling = timed.filter(
    ({ minor, time, began }, index) => !minor || time > (began ?? timed[index - 1]?.time ?? 0),
  );
  const rows = telling.slice(-MOST_ROWS);
  const start = telling.at(-MOST_ROWS - 1)?.time ?? 0;
  const left = 28 + Math.max(...rows.map(({ label }) => label.length)) * CHARACTER_WIDTH;
  const across = scaleFor([start, ...rows.map(({ time }) => time)], left, WIDTH - 64);
  const bottom = TOP + rows.length * ROW;

  const drawn = rows.map(({ label, time, began, taken }, index) => {
    const [since, x, y] = [
      across.at(began ?? rows[index - 1]?.time ?? start),
      across.at(time),
      TOP + (index + 0.5) * ROW,
    ];
    return markup`<g class="moment series series-0" data-taken="${taken}">${[
      rectangle({ x: 4, y: y - ROW / 2, width: WIDTH - 8, height: ROW }, "row", 4),
      rectangle({ x: since, y: y - 4, width: Math.max(0, x - since), height: 8 }, "wait", 2),
    ]}<text class="right" x="${left - 14}" y="${y + 4}">${label}</text><circle class="dot" cx="${x}" cy="${y}" r="4"/><text class="note" x="${x + 9}" y="${y + 4}">${formatNumber(time)}</text></g>`;
  });
  const axis = rows.length < telling.length ? `time (the last ${MOST_ROWS} steps)` : "time";
  return {
    title,
    bounds: { x: 0, y: 0, width: WIDTH, height: bottom + 44 },
    body: markup`${drawHorizontalAxis(across, TOP, bottom, axis)}${drawn}`,
  };
}
