import type { Report } from "../../base/report.js";
import { tallyHtml, verdictsHtml } from "../../report/html/verdicts.js";
import { markup } from "../../report/markup.js";
import theme from "../../report/styles/theme.css" with { type: "text" };
import verdictStyles from "../../report/styles/verdicts.css" with { type: "text" };
import { adoptStyles, fill } from "../view/dom.js";
import { onRepair, Player } from "../view/player.js";
import { ProgressBar } from "../view/progress.js";
import type { Stage } from "../view/stage.js";
import type { Repairs } from "./repairs.js";
import panelStyles from "./panel.css" with { type: "text" };

/** The verdicts, in a corner of the canvas. */
export class Panel {
  readonly progress: ProgressBar;
  private readonly tally: HTMLElement;
  private readonly words: HTMLElement;
  private readonly player: Player;

  constructor(
    container: HTMLElement,
    stage: Stage,
    private readonly repairs: Repairs,
    stop: () => void,
  ) {
    const host = container.appendChild(document.createElement("div"));
    host.className = "soundly-panel";
    const root = host.attachShadow({ mode: "open" });
    adoptStyles(root, theme + verdictStyles + panelStyles);
    fill(
      root,
      markup`<details class="panel" open><summary><b>Soundness</b><span role="status"></span></summary><div class="words"></div></details>`,
    );
    this.tally = root.querySelector("[role=status]")!;
    this.words = root.querySelector(".words")!;
    this.progress = new ProgressBar(stop);
    this.words.before(this.progress.element);
    this.player = new Player(this.words, stage);
    onRepair(this.words, (edits) => repairs.apply(edits));
    // Scrolling or dragging in the panel must not move the diagram.
    for (const type of ["wheel", "mousedown"])
      host.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  }

  show(report: Report): void {
    fill(this.tally, tallyHtml(report));
    fill(this.words, verdictsHtml(report, { canApply: (edits) => this.repairs.canApply(edits) }));
    this.words.inert = false;
    this.player.restart();
  }

  /** What is shown no longer fits the diagram, so its repairs must not be applied. */
  expire(): void {
    this.words.inert = true;
  }
}
