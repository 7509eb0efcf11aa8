import { pointsIn } from "../../report/pictures/geometry.js";
import { type Anchor, appliesTo, drawMarks } from "../../report/pictures/marks.js";
import { all, delegate, fill } from "./dom.js";
import type { Scene, Stage } from "./stage.js";
import { enableZoom, fitReadably, reveal } from "./zoom.js";

/** The rendered figures of a Report as a stage. One graph is in view at a time. */
export class Pictures implements Stage {
  constructor(private readonly root: HTMLElement) {
    enableZoom(root);
    delegate(root, "change", ".graphs select", (chooser) => this.choose((chooser as HTMLSelectElement).selectedIndex));
  }

  show(scene?: Scene): void {
    const graphs = all(this.root, ".graph");
    const marked = graphs.map((graph) =>
      markGraph(graph, scene && appliesTo(scene, graph.dataset.scope) ? scene : undefined),
    );
    const inView = graphs.findIndex(({ hidden }) => !hidden);
    const telling = marked[inView] ? inView : marked.findIndex(Boolean);
    if (graphs.length > 0) this.choose(telling >= 0 ? telling : inView);
    if (telling >= 0) reveal(marked[telling]!);
    for (const timeline of all(this.root, "[data-timeline]")) markTimeline(timeline, scene);
  }

  private choose(chosen: number): void {
    const graphs = all(this.root, ".graph");
    graphs.forEach((graph, index) => (graph.hidden = index !== chosen));
    const chooser = this.root.querySelector<HTMLSelectElement>(".graphs select");
    if (chooser) chooser.selectedIndex = chosen;
    fitReadably(graphs[chosen]);
  }
}

/** Lays a scene over a graph, and gives the element that most deserves to be in view. */
function markGraph(graph: HTMLElement, scene: Scene | undefined): Element | undefined {
  const layer = graph.querySelector(".marks");
  if (!layer) return undefined;
  const faults = new Set(scene?.faults);
  const elements = all<SVGElement>(graph, "[data-id]");
  for (const { classList, dataset } of elements) {
    classList.toggle("at-fault", faults.has(dataset.id!));
    classList.toggle("active", dataset.id === scene?.active);
  }
  graph.querySelector(".initial")!.classList.toggle("hidden", scene?.tokens !== undefined);
  fill(layer, drawMarks(elements.map(anchorOf), scene ?? { faults: [] }));
  return (
    [".active", ".token", ".at-fault"].map((mark) => graph.querySelector(`${mark}:not(.initial *)`)).find(Boolean) ??
    undefined
  );
}

function anchorOf({ dataset: { id, anchor } }: SVGElement): Anchor {
  const [token, corner] = pointsIn(anchor!);
  return { id: id!, token, corner };
}

/** Only the open finding's timeline is in view, with its latest step marked. */
function markTimeline(timeline: HTMLElement, scene: Scene | undefined): void {
  timeline.hidden = Number(timeline.dataset.timeline) !== scene?.exhibit;
  const rows = all<SVGElement>(timeline, ".moment");
  const latest = rows.findLast(({ dataset }) => Number(dataset.taken) <= (scene?.taken ?? 0));
  for (const row of rows) row.classList.toggle("active", row === latest);
  if (latest && !timeline.hidden) reveal(latest.querySelector("text")!);
}
