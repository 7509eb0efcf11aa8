import type { Element as DiagramElement } from "bpmn-js/lib/model/Types.js";
import type Canvas from "diagram-js/lib/core/Canvas.js";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry.js";
import type EventBus from "diagram-js/lib/core/EventBus.js";
import type { Box } from "../../base/figure.js";
import { halfway } from "../../report/pictures/geometry.js";
import { type Anchor, drawMarks, type Marks } from "../../report/pictures/marks.js";
import { adoptStyles, fill } from "../view/dom.js";
import type { Stage } from "../view/stage.js";
import styles from "./marks.css" with { type: "text" };

const ABOVE_THE_DIAGRAM = 1000;

/** Marks elements and lays tokens on a bpmn-js diagram. Nothing of it gets into saved XML or SVG. */
export class DiagramStage implements Stage {
  static readonly $inject = ["canvas", "elementRegistry", "eventBus"];
  private marks?: Marks;
  private markers: [id: string, marker: string][] = [];

  constructor(
    private readonly canvas: Canvas,
    private readonly registry: ElementRegistry,
    eventBus: EventBus,
  ) {
    eventBus.on("root.set", () => this.marks && this.show(this.marks));
    eventBus.on("diagram.clear", ABOVE_THE_DIAGRAM + 1, () => this.show());
  }

  show(marks?: Marks): void {
    this.marks = marks;
    const root = this.canvas.getContainer().getRootNode();
    adoptStyles(root instanceof ShadowRoot ? root : document, styles);
    const faults = (marks?.faults ?? []).flatMap((id) => this.visible(id) ?? []);
    const tokens = new Map<string, number>();
    for (const [id, count] of marks?.tokens ?? []) {
      const holder = this.visible(id);
      if (holder !== undefined) tokens.set(holder, (tokens.get(holder) ?? 0) + count);
    }

    for (const [id, marker] of this.markers) if (this.registry.get(id)) this.canvas.removeMarker(id, marker);
    const active = marks?.active === undefined ? undefined : this.visible(marks.active);
    this.markers = faults.map((id) => [id, "soundly-fault"]);
    if (active !== undefined) this.markers.push([active, "soundly-active"]);
    for (const [id, marker] of this.markers) this.canvas.addMarker(id, marker);

    const layer = this.canvas.getLayer("soundly", ABOVE_THE_DIAGRAM);
    const anchors = [...new Set([...faults, ...tokens.keys()])].map((id) =>
      anchorOf(this.registry.get(id) as DiagramElement),
    );
    layer.classList.add("soundly-marks");
    fill(layer, drawMarks(anchors, { faults, tokens }));
  }

  /** The id of the element itself or, if it is folded away, of the sub-process that shows in its place. */
  private visible(id: string): string | undefined {
    const element = this.registry.get(id) as DiagramElement | undefined;
    if (!element?.parent) return undefined;
    if (!element.hidden && this.canvas.findRoot(element) === this.canvas.getRootElement()) return id;
    return this.visible(element.businessObject.$parent?.id);
  }
}

function anchorOf(element: DiagramElement): Anchor {
  const { id, waypoints } = element;
  if (waypoints) return { id, token: halfway(waypoints) };
  const { x, y, width } = element as DiagramElement & Box;
  return { id, token: { x: x + 2, y: y + 2 }, corner: { x: x + width - 2, y: y + 2 } };
}
