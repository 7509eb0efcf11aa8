// SVG files. They hold their own colours, since many programs that open them know no CSS variables.
import type { Graph } from "../../base/figure.js";
import { Markup, markup } from "../markup.js";
import pictureStyles from "../styles/picture.css" with { type: "text" };
import theme from "../styles/theme.css" with { type: "text" };
import { InputError } from "../../base/errors.js";
import { drawGraph } from "./graph.js";
import { CHARACTER_WIDTH, LINE_HEIGHT } from "./labels.js";
import { arrange } from "./layout.js";
import { rectangle } from "./nodes.js";
import { type Picture, svgOf } from "./picture.js";

/** A graph as an SVG file. Throws InputError if it is too large. */
export async function graphSvg(graph: Graph): Promise<string> {
  const arranged = await arrange(graph);
  if (arranged.nodes.length < graph.nodes.length) throw new InputError(arranged.remark!);
  const picture = drawGraph(arranged);
  if (arranged.remark === undefined) return svgFile(picture);
  const { x, y, width, height } = picture.bounds;
  const remark = markup`<text class="note" x="${x + LINE_HEIGHT}" y="${y + height}">${arranged.remark}</text>`;
  const bounds = {
    x,
    y,
    width: Math.max(width, arranged.remark.length * CHARACTER_WIDTH),
    height: height + LINE_HEIGHT,
  };
  return svgFile({ ...picture, bounds, body: markup`${picture.body}${remark}` });
}

export function svgFile({ title, bounds, body }: Picture): string {
  const light = new Map([...theme.matchAll(/(--[\w-]+):\s*light-dark\((#\w+)/g)].map(([, name, hex]) => [name, hex]));
  const styles = new Markup(pictureStyles.replace(/var\((--[\w-]+)\)/g, (_, name: string) => light.get(name)!));
  const styled = markup`<style>${styles}</style>${rectangle(bounds, "paper")}${body}`;
  return `${svgOf({ title, bounds, body: styled }).text}\n`;
}
