// Text in pictures. Nothing can be measured outside a browser, so widths are estimates for a 12 px sans-serif.
import type { GraphNode, Point } from "../../base/figure.js";
import { classes, type Markup, markup } from "../markup.js";

export const CHARACTER_WIDTH = 6.8;
export const LINE_HEIGHT = 14;
/** The width of a label that stands outside any shape. */
export const FREE_LABEL_WIDTH = 110;
const MOST_LINES = 4;

export interface TextBlock {
  lines: string[];
  /** The lines from this index on are a note, which is set lighter. */
  noteFrom: number;
  width: number;
  height: number;
}

export function shortened(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

/** A label and its note, broken into lines of about the given width. */
export function textBlock({ label, note = "" }: Pick<GraphNode, "label" | "note">, width: number): TextBlock {
  const columns = Math.max(4, Math.floor(width / CHARACTER_WIDTH));
  const labelLines = wrapped(label, columns);
  const lines = [...labelLines, ...note.split("\n", MOST_LINES).flatMap((line) => wrapped(line, columns))];
  return {
    lines,
    noteFrom: labelLines.length,
    width: Math.max(0, ...lines.map(({ length }) => length)) * CHARACTER_WIDTH,
    height: lines.length * LINE_HEIGHT,
  };
}

function wrapped(text: string, columns: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/(?<=[\s_])/)) {
    if (lines.length > 0 && (lines.at(-1) + word).trimEnd().length <= columns) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  const shown = lines.map((line) => shortened(line.trim(), Math.ceil(columns * 1.5))).filter((line) => line !== "");
  return shown.length > MOST_LINES ? [...shown.slice(0, MOST_LINES - 1), `${shown[MOST_LINES - 1]}…`] : shown;
}

/** A block of text around a point. One that stands `free` of any shape gets a halo, to stay legible over lines. */
export function drawText({ lines, noteFrom, height }: TextBlock, { x, y }: Point, free = false): Markup {
  const firstBaseline = y - height / 2 + LINE_HEIGHT - 3;
  return markup`${lines.map((line, index) => {
    const style = classes("middle", free && "free", index >= noteFrom && "note");
    return markup`<text class="${style}" x="${x}" y="${firstBaseline + index * LINE_HEIGHT}">${line}</text>`;
  })}`;
}
