// Estimates and sweeps, with their confidence intervals.
import type { Point, Series } from "../../base/figure.js";
import type { Result } from "../../base/report.js";
import { formatValue } from "../format.js";
import { type Markup, markup } from "../markup.js";
import { drawHorizontalAxis, drawVerticalAxis, scaleFor } from "./axes.js";
import { coordinates } from "./geometry.js";
import { shortened } from "./labels.js";
import type { Picture } from "./picture.js";

const WIDTH = 680;
const LEFT = 72;
const RIGHT = WIDTH - 32;
const TOP = 36;
const BOTTOM = 290;
const LEGEND_ROW = 20;
const ESTIMATE_ROW = 44;
const LONGEST_NAME = 80;
const MOST_DOTS = 40;
/** As many as the style sheet has pairs of colour and dash. */
const SERIES_STYLES = 6;

export function drawSeries({ title, xLabel, yLabel, lines }: Series): Picture {
  const all = lines.flatMap(({ points }) => points);
  const across = scaleFor(
    all.map(({ x }) => x),
    LEFT,
    RIGHT,
  );
  const up = scaleFor(
    all.flatMap(({ y, low = y, high = y }) => [low, y, high]),
    BOTTOM,
    TOP,
  );
  const at = (x: number, y: number): Point => ({ x: across.at(x), y: up.at(y) });

  const named = lines.some(({ name }) => name !== title);
  const drawn = lines.map(({ name, points: given }, index) => {
    const points = given.filter(({ y }) => Number.isFinite(y));
    const lows = points.map(({ x, y, low = y }) => at(x, low));
    const highs = points.map(({ x, y, high = y }) => at(x, high));
    const course = points.map(({ x, y }) => at(x, y));
    const dots = points.length <= MOST_DOTS && course.map((dot, rank) => drawInterval(lows[rank], highs[rank], dot));
    const legend = BOTTOM + 58 + index * LEGEND_ROW;
    return markup`<g class="series series-${index % SERIES_STYLES}"><polygon class="band" points="${coordinates([...highs, ...lows.toReversed()])}"/><polyline class="curve" points="${coordinates(course)}"/>${dots}${named && markup`<path class="curve" d="M${LEFT},${legend}h32"/><text x="${LEFT + 42}" y="${legend + 4}">${shortened(name, LONGEST_NAME)}</text>`}</g>`;
  });
  return {
    title,
    bounds: { x: 0, y: 0, width: WIDTH, height: BOTTOM + (named ? 58 + lines.length * LEGEND_ROW : 48) },
    body: markup`${drawHorizontalAxis(across, TOP, BOTTOM, xLabel)}${drawVerticalAxis(up, LEFT, RIGHT, yLabel)}${drawn}`,
  };
}

/** Results, one a row, on a common scale that includes zero: each with its interval, or else as a bar. */
export function drawEstimates(title: string, results: Result[]): Picture {
  const left = 24;
  const across = scaleFor(
    [0, ...results.flatMap(({ value, interval = [value] }) => interval.map(Number))],
    left,
    RIGHT,
  );
  const bottom = 12 + results.length * ESTIMATE_ROW;
  const rows = results.map((result, index) => {
    const y = 42 + index * ESTIMATE_ROW;
    const at = (value: number | string): Point => ({ x: across.at(Number(value)), y });
    const dot = result.value === undefined ? undefined : at(result.value);
    const mark = result.interval
      ? drawInterval(at(result.interval[0]), at(result.interval[1]), dot)
      : markup`<path class="whisker bar" d="M${coordinates([at(0)])}H${dot!.x}"/>`;
    return markup`<text class="free" x="${left}" y="${y - 14}">${shortened(result.property, 52)}</text><text class="right note free" x="${RIGHT}" y="${y - 14}">${formatValue(result)}</text><g class="series series-0">${mark}</g>`;
  });
  return {
    title,
    bounds: { x: 0, y: 0, width: WIDTH, height: bottom + 28 },
    body: markup`${drawHorizontalAxis(across, 12, bottom, "")}${rows}`,
  };
}

function drawInterval(low: Point, high: Point, estimate?: Point): Markup {
  const cap = low.y === high.y && low.x !== high.x ? "m0,-6v12m0,-6" : "m-3,0h6m-3,0";
  return markup`<path class="whisker" d="M${coordinates([low])}${cap}L${coordinates([high])}${cap}"/>${
    estimate && markup`<circle class="dot" cx="${estimate.x}" cy="${estimate.y}" r="3"/>`
  }`;
}
