import type { Repair } from "../../base/report.js";
import { all, delegate } from "./dom.js";
import type { Scene, Stage } from "./stage.js";

const MILLISECONDS_PER_STEP = 700;
const MOVES: Record<string, number> = { first: -Infinity, back: -1, next: 1, last: Infinity };
const MOVES_BY_KEY: Record<string, number> = {
  Home: -Infinity,
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  End: Infinity,
};

/** Shows the open finding of a rendered Report on a stage, and steps through its run. */
export class Player {
  private exhibit?: HTMLElement;
  private steps: HTMLElement[] = [];
  private position = 0;
  private timer?: ReturnType<typeof setInterval>;

  constructor(
    private readonly root: HTMLElement,
    private readonly stage: Stage,
  ) {
    root.classList.add("scripted");
    delegate(root, "toggle", ".exhibit", (exhibit) => {
      const open = exhibit.hasAttribute("open");
      if (open !== (exhibit === this.exhibit)) this.select(open ? exhibit : undefined);
    });
    delegate(root, "click", ".step", (step) => this.jumpTo(this.steps.indexOf(step)));
    delegate(root, "click", ".controls [data-action]", ({ dataset: { action } }) =>
      action === "play" ? this.togglePlay() : this.jumpTo(this.position + MOVES[action!]),
    );
    delegate(root, "keydown", "div.run", (_, event) => {
      if (!Object.hasOwn(MOVES_BY_KEY, event.key)) return;
      event.preventDefault();
      this.jumpTo(this.position + MOVES_BY_KEY[event.key]);
      if ((event.target as Element).matches(".step")) this.steps[this.position].focus({ preventScroll: true });
    });
  }

  /** Call after the markup has been replaced. If the open finding is there again, the reader keeps their place in it. */
  restart(): void {
    const { exhibit: old, position, steps } = this;
    const messageOf = (exhibit?: HTMLElement): string | null | undefined =>
      exhibit?.querySelector(".message")!.textContent;
    const same = all(this.root, ".exhibit").find((exhibit) => messageOf(exhibit) === messageOf(old));
    same?.setAttribute("open", "");
    this.select(same ?? this.root.querySelector<HTMLElement>(".exhibit[open]") ?? undefined);
    if (same && this.steps.length === steps.length) this.moveTo(position);
  }

  /** Shows the same scene again, after the stage has been redrawn. */
  repaint(): void {
    this.stage.show(this.exhibit && this.scene(this.exhibit));
  }

  private select(exhibit: HTMLElement | undefined): void {
    this.pause();
    this.exhibit = exhibit;
    for (const other of all(this.root, ".exhibit[open]")) if (other !== exhibit) other.removeAttribute("open");
    this.steps = exhibit ? all(exhibit, ".step") : [];
    this.moveTo(Infinity);
  }

  private jumpTo(position: number): void {
    this.pause();
    this.moveTo(position);
  }

  private moveTo(position: number): void {
    this.position = Math.max(0, Math.min(this.steps.length - 1, position));
    this.repaint();
    const current = this.steps.at(this.position);
    if (!current) return;
    for (const step of this.steps) {
      step.ariaCurrent = step === current ? "step" : null;
      step.tabIndex = step === current ? 0 : -1;
    }
    this.exhibit!.querySelector("output")!.value =
      `step ${current.dataset.taken} of ${this.steps.at(-1)!.dataset.taken}`;
    const list = current.closest("ol")!;
    list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  }

  private scene(exhibit: HTMLElement): Scene {
    const { moment = "{}", taken } = this.steps.at(this.position)?.dataset ?? {};
    const { active, tokens } = JSON.parse(moment) as { active?: string; tokens?: [string, number][] };
    return {
      ...(JSON.parse(exhibit.dataset.marks!) as Pick<Scene, "scope" | "faults">),
      exhibit: Number(exhibit.dataset.exhibit),
      taken: taken === undefined ? undefined : Number(taken),
      active,
      tokens: tokens && new Map(tokens),
    };
  }

  private togglePlay(): void {
    if (this.timer !== undefined) return this.pause();
    const atEnd = (): boolean => this.position === this.steps.length - 1;
    this.moveTo(atEnd() ? 0 : this.position + 1);
    this.timer = setInterval(() => {
      this.moveTo(this.position + 1);
      if (atEnd()) this.pause();
    }, MILLISECONDS_PER_STEP);
    this.showPlaying(true);
  }

  private pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.showPlaying(false);
  }

  private showPlaying(playing: boolean): void {
    this.exhibit?.querySelector("[data-action=play]")?.setAttribute("aria-pressed", String(playing));
  }
}

/** Calls `apply` when the button of a repair is pressed. */
export function onRepair(root: HTMLElement, apply: (edits: Repair["edits"]) => void): void {
  delegate(root, "click", "[data-edits]", ({ dataset }) => apply(JSON.parse(dataset.edits!) as Repair["edits"]));
}
