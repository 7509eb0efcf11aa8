import type { Progress } from "../../base/options.js";
import { grouped } from "../../base/wording.js";
import { formatBytes } from "../../report/format.js";
import { markup } from "../../report/markup.js";
import { fill } from "./dom.js";

/** Work that ends sooner shows no bar, so that nothing flickers while the user edits. */
const QUIET_MILLISECONDS = 250;

/** A progress bar with a Stop button. */
export class ProgressBar {
  readonly element = document.createElement("div");
  private timer?: ReturnType<typeof setTimeout>;

  constructor(stop: () => void) {
    this.element.className = "progress";
    this.element.hidden = true;
    fill(
      this.element,
      markup`<progress aria-label="Progress"></progress><button type="button">Stop</button><span class="aside"></span>`,
    );
    this.element.querySelector("button")!.onclick = stop;
  }

  start(activity: string): void {
    this.end();
    this.set(activity);
    this.timer = setTimeout(() => (this.element.hidden = false), QUIET_MILLISECONDS);
  }

  readonly update = ({ activity, done, total, unit }: Progress): void => {
    const amount = unit === "bytes" ? formatBytes(done) : `${grouped(Math.round(done))} ${unit}`;
    this.set(`${activity}: ${amount}`, total ? done / total : undefined);
  };

  end(): void {
    clearTimeout(this.timer);
    this.element.hidden = true;
  }

  set(text: string, share?: number): void {
    const bar = this.element.querySelector("progress")!;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
    this.element.querySelector("span")!.textContent = text;
  }
}
