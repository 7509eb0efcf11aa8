import type { Box } from "../../base/figure.js";
import { type Markup, markup } from "../markup.js";

/** A drawing, and the part of the plane that it covers. */
export interface Picture {
  title: string;
  bounds: Box;
  body: Markup;
}

/** A picture as an element, at its natural size. `top` places it within another. */
export function svgOf({ title, bounds: { x, y, width, height }, body }: Picture, top?: number): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" aria-label="${title}" ${
    top !== undefined && markup`y="${top}"`
  } width="${width}" height="${height}" viewBox="${x} ${y} ${width} ${height}">${body}</svg>`;
}
