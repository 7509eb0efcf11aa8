// BPMN in an editor. This module and its style sheet load when the first diagram is opened.
import Modeler from "bpmn-js/lib/Modeler.js";
import type CommandStack from "diagram-js/lib/command/CommandStack.js";
import type Canvas from "diagram-js/lib/core/Canvas.js";
import { iconButton } from "../../report/html/icons.js";
import { markup } from "../../report/markup.js";
import { DiagramStage } from "../bpmn-js/diagram-stage.js";
import { Repairs } from "../bpmn-js/repairs.js";
import { delegate, fill } from "../view/dom.js";

const MARGIN = 20;
const LARGEST_FIRST_SCALE = 1.2;
const ROOM_TO_DRAW = 100;
const ZOOM_STEP = 1.3;

const stylesLoaded = new Promise((resolve) => {
  const link = { rel: "stylesheet", href: "editor.css", onload: resolve, onerror: resolve };
  document.head.append(Object.assign(document.createElement("link"), link));
});

/** The editor of one diagram, which keeps its history while other files are shown. */
export class Editor {
  readonly element = document.createElement("div");
  readonly stage: DiagramStage;
  readonly repairs: Repairs;
  /** Whether there are edits that the user has not downloaded. */
  unsaved = false;
  private readonly modeler: Modeler;
  private readonly canvas: Canvas;

  constructor(onEdit: () => void) {
    fill(
      this.element,
      markup`<div class="toolbar"><button type="button" data-action="undo" disabled>Undo</button><button type="button" data-action="redo" disabled>Redo</button><span class="aside hint">Every edit is checked at once.</span><span class="zoom">${[
        iconButton("smaller", "Zoom out"),
        iconButton("larger", "Zoom in"),
        iconButton("fit", "Show the whole"),
      ]}</span></div><div class="canvas"></div>`,
    );
    this.modeler = new Modeler({
      container: this.element.querySelector<HTMLElement>(".canvas")!,
      additionalModules: [{ soundlyStage: ["type", DiagramStage], soundlyRepairs: ["type", Repairs] }],
      bpmnRenderer: {
        defaultFillColor: "var(--paper)",
        defaultStrokeColor: "var(--stroke)",
        defaultLabelColor: "var(--ink)",
      },
    });
    this.stage = this.modeler.get("soundlyStage");
    this.repairs = this.modeler.get("soundlyRepairs");
    this.canvas = this.modeler.get("canvas");
    const history = this.modeler.get<CommandStack>("commandStack");
    const actions: Record<string, () => unknown> = {
      undo: () => history.undo(),
      redo: () => history.redo(),
      smaller: () => this.canvas.zoom(this.canvas.zoom() / ZOOM_STEP, "auto" as never),
      larger: () => this.canvas.zoom(this.canvas.zoom() * ZOOM_STEP, "auto" as never),
      fit: () => this.fit(),
    };
    delegate(this.element, "click", ".toolbar [data-action]", ({ dataset }) => actions[dataset.action!]());
    this.modeler.on("commandStack.changed", ({ trigger }: { trigger?: string }) => {
      this.element.querySelector<HTMLButtonElement>("[data-action=undo]")!.disabled = !history.canUndo();
      this.element.querySelector<HTMLButtonElement>("[data-action=redo]")!.disabled = !history.canRedo();
      this.unsaved = history.canUndo();
      if (trigger !== "clear") onEdit();
    });
  }

  /** Tells whether the diagram could be shown, which it cannot without a layout. The element must be in the page. */
  async open(xml: string): Promise<boolean> {
    await stylesLoaded;
    try {
      await this.modeler.importXML(xml);
    } catch {
      return false;
    }
    this.takeHeight();
    this.fit();
    this.followWidth();
    return this.canvas.getRootElement().children.length > 0;
  }

  async xml(): Promise<string> {
    return (await this.modeler.saveXML({ format: true })).xml!;
  }

  export(): Promise<string> {
    this.unsaved = false;
    return this.xml();
  }

  /** Takes the height that the diagram needs with some room to draw, so that a timeline below it stays in view. */
  private takeHeight(): void {
    const frame = this.element.querySelector<HTMLElement>(".canvas")!;
    const { inner } = this.canvas.viewbox();
    const scale = Math.min(LARGEST_FIRST_SCALE, frame.clientWidth / inner.width);
    frame.style.height = `${Math.min(frame.clientHeight, inner.height * scale + ROOM_TO_DRAW)}px`;
  }

  /** Fits the diagram again when the window is resized or turned, but not on coming back from another file. */
  private followWidth(): void {
    let width = this.element.clientWidth;
    new ResizeObserver(() => {
      if ([0, width].includes(this.element.clientWidth)) return;
      width = this.element.clientWidth;
      this.fit();
    }).observe(this.element);
  }

  /** Shows the whole diagram, clear of the palette. */
  private fit(): void {
    this.canvas.resized();
    const { inner, outer } = this.canvas.viewbox();
    if (inner.width === 0 || outer.width === 0) return;
    const palette = this.element.querySelector<HTMLElement>(".djs-palette")!;
    const left = palette.offsetLeft + palette.offsetWidth;
    const scale = Math.min(
      LARGEST_FIRST_SCALE,
      (outer.width - left - 2 * MARGIN) / inner.width,
      (outer.height - 2 * MARGIN) / inner.height,
    );
    const [width, height] = [outer.width / scale, outer.height / scale];
    this.canvas.viewbox({
      x: inner.x - (width + left / scale - inner.width) / 2,
      y: inner.y - (height - inner.height) / 2,
      width,
      height,
    });
  }
}
