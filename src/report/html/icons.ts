import { type Markup, markup } from "../markup.js";

const RING = "M1.5,8a6.5,6.5 0 1 0 13,0a6.5,6.5 0 1 0 -13,0";
const TRIANGLE = "M8,2L14.5,13.5H1.5zM8,6.5v3M8,11.4v.2";

/** Each verdict and severity has its own shape, so that none depends on colour. */
const PATHS = {
  holds: "M3,8.5l3.5,3.5L13,4.5",
  violated: "M4,4l8,8M12,4l-8,8",
  unknown: "M5.3,5.6a2.8,2.8 0 1 1 4.2,2.4C8.5,8.6 8,9 8,10.2M8,13v.2",
  refused: `${RING}M3.5,12.5l9,-9`,
  advice: `${RING}M8,7.5v3.5M8,5v.2`,
  error: `${RING}M8,4.5v4M8,11v.2`,
  warning: TRIANGLE,
  run: "M5,3l8,5l-8,5z",
  first: "M4,3.5v9M12,3.5L6.5,8l5.5,4.5",
  back: "M10.5,3.5L5,8l5.5,4.5",
  next: "M5.5,3.5L11,8l-5.5,4.5",
  last: "M12,3.5v9M4,3.5L9.5,8L4,12.5",
  pause: "M5.5,3.5v9M10.5,3.5v9",
  larger: "M3,8h10M8,3v10",
  smaller: "M3,8h10",
  fit: "M2.5,6V2.5H6M10,2.5h3.5V6M13.5,10v3.5H10M6,13.5H2.5V10",
};

type IconName = keyof typeof PATHS;

export function icon(name: IconName): Markup {
  return markup`<svg class="icon icon-${name}" viewBox="0 0 16 16" width="16" height="16" aria-hidden="true"><path d="${PATHS[name]}"/></svg>`;
}

/** A button that shows only an icon. A page's script acts on its `data-action`. */
export function iconButton(action: IconName, label: string): Markup {
  return markup`<button type="button" class="square" data-action="${action}" title="${label}" aria-label="${label}">${icon(action)}</button>`;
}
