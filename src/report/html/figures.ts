// The pictures and tables of a Report whose graphs have been arranged.
import type { Emphasis, Figure, Graph, Listing, Table } from "../../base/figure.js";
import type { Report } from "../../base/report.js";
import { counted } from "../../base/wording.js";
import { formatNumber } from "../format.js";
import { type Illustration, illustrationsOf } from "../illustrations.js";
import { type Markup, markup } from "../markup.js";
import { svgOf } from "../pictures/picture.js";
import { captionOf } from "../wording.js";
import { iconButton } from "./icons.js";

const MOST_ROWS = 300;
const LONGEST_SHORT_CELL = 30;
const LONGEST_LISTING = 100_000;
/** As many as the style sheet has. */
const SHADES = 6;
const EMPHASES: Emphasis[] = ["fault", "removed", "added", "changed"];

export function figuresHtml(report: Report): Markup {
  const { figures = [] } = report;
  const illustrations = illustrationsOf(report);
  const graphs = illustrations.filter(({ figure }) => figure?.kind === "graph");
  const tables = figures.filter((figure) => figure.kind === "table");
  const isHeatMap = tables.some(({ heatMap }) => heatMap);
  return markup`${[
    isHeatMap && tables.map(tableHtml),
    illustrations.filter((each) => !graphs.includes(each)).map(plotHtml),
    graphs.length > 0 && markup`<section class="graphs card">${toolbar(graphs)}${graphs.map(graphHtml)}</section>`,
    !isHeatMap && tables.map(tableHtml),
    figures.map((figure) => figure.kind === "listing" && figure.notation !== "bpmn" && listingHtml(figure)),
  ]}`;
}

function plotHtml({ picture, exhibit }: Illustration): Markup {
  return markup`<figure class="card plot" ${exhibit !== undefined && markup`data-timeline="${exhibit}"`}><figcaption>${picture.title}</figcaption><div class="sheet">${svgOf(picture)}</div></figure>`;
}

/** With a script, one graph is shown at a time. Without, all stand below each other under their captions. */
function toolbar(graphs: Illustration[]): Markup {
  const captions = graphs.map(({ figure }) => captionOf(figure!));
  const chooser = markup`<select aria-label="Picture">${captions.map((caption) => markup`<option>${caption}</option>`)}</select><span class="aside">${captions.length} pictures</span>`;
  return markup`<div class="toolbar needs-script">${captions.length > 1 ? chooser : markup`<b>${captions[0]}</b>`}<span class="zoom">${[
    iconButton("smaller", "Zoom out"),
    iconButton("larger", "Zoom in"),
    iconButton("fit", "Show the whole"),
  ]}</span></div>`;
}

function graphHtml({ figure, picture }: Illustration): Markup {
  const graph = figure as Graph;
  return markup`<figure class="graph" ${graph.scope !== undefined && markup`data-scope="${graph.scope}"`}><figcaption>${captionOf(graph)}</figcaption>${
    graph.nodes.length > 0 &&
    markup`<div class="sheet" tabindex="0" role="group" aria-label="${graph.title}">${svgOf(picture)}</div>`
  }${legend(graph)}</figure>`;
}

function legend({ nodes, edges, remark, legend: words }: Graph): Markup | false {
  const key = (style: string, sample: Markup, text: string): Markup =>
    markup`<span><svg class="picture" width="30" height="14" aria-hidden="true"><g class="${style}">${sample}</g></svg>${text}</span>`;
  const line = markup`<path class="line" stroke-width="2" d="M2,7H28"/>`;
  const box = markup`<rect class="outline" x="2" y="2" width="26" height="10" rx="2"/>`;
  const keys = [
    ...EMPHASES.map((emphasis) => {
      const [has, text] = [
        (each: { emphasis?: Emphasis }) => each.emphasis === emphasis,
        words?.[emphasis] ?? emphasis,
      ];
      return edges.some(has)
        ? key(`edge ${emphasis}`, line, text)
        : nodes.some(has) && key(`node ${emphasis}`, box, text);
    }),
    nodes.some(({ cancels }) => cancels?.length) &&
      key("region", markup`<rect class="surround" x="2" y="1" width="26" height="12" rx="5"/>`, "cancellation region"),
    remark !== undefined && markup`<span>${remark}</span>`,
  ];
  return keys.some(Boolean) && markup`<p class="legend aside">${keys}</p>`;
}

function tableHtml(table: Table): Markup {
  const { columns, rows, heatMap } = table;
  const shown = rows.slice(0, MOST_ROWS);
  const numbers = shown
    .flat()
    .filter((cell): cell is number => Number.isFinite(cell))
    .sort((left, right) => left - right);
  const [least, range] = [numbers[0], numbers.at(-1)! - numbers[0]];
  const shade = (value: number): number =>
    range > 0 ? Math.min(SHADES - 1, Math.floor(((value - least) / range) * SHADES)) : 0;
  const cellHtml = (cell: string | number | null): Markup =>
    typeof cell === "number"
      ? markup`<td class="numeric ${heatMap && `shade-${shade(cell)}`}">${formatNumber(cell)}</td>`
      : markup`<td class="${cell === null ? "numeric" : cell.length > LONGEST_SHORT_CELL ? "prose" : "term"}">${cell ?? "–"}</td>`;
  const heads = columns.map((name, column) => {
    const numeric = shown.some((row) => typeof row[column] === "number");
    return markup`<th scope="col" class="${numeric && "numeric"}">${name}</th>`;
  });
  const body = markup`<div class="sheet" tabindex="0" role="group" aria-label="${table.title}"><table class="data ${heatMap && "heat-map"}"><thead><tr>${heads}</tr></thead><tbody>${shown.map(
    (row) => markup`<tr>${row.map(cellHtml)}</tr>`,
  )}</tbody></table></div>${rows.length > shown.length && markup`<p class="legend aside">${counted(rows.length - shown.length, "more row")} in the JSON</p>`}`;
  return card(table, body);
}

function listingHtml(listing: Listing): Markup {
  const cut = listing.text.length > LONGEST_LISTING && "\n…";
  return card(listing, markup`<pre class="sheet" tabindex="0">${listing.text.slice(0, LONGEST_LISTING)}${cut}</pre>`);
}

function card(figure: Figure, body: Markup): Markup {
  return figure.detail
    ? markup`<details class="card"><summary>${captionOf(figure)}</summary>${body}</details>`
    : markup`<figure class="card"><figcaption>${captionOf(figure)}</figcaption>${body}</figure>`;
}
