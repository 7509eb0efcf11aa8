import type { Progress } from "../base/options.js";
import { grouped } from "../base/wording.js";
import { formatBytes } from "../report/format.js";

const QUIET_MILLISECONDS = 1000;
const MILLISECONDS_BETWEEN_UPDATES = 100;
const BAR_WIDTH = 20;

/** One line on a terminal's standard error, for work that takes more than a second. */
export class ProgressLine {
  private nextUpdate = performance.now() + QUIET_MILLISECONDS;
  private first = { activity: "", unit: "", done: 0, time: 0 };
  /** The line on the screen, or "". */
  private line = "";

  readonly show = ({ activity, done, total, unit, bytes }: Progress): void => {
    const time = performance.now();
    if (activity !== this.first.activity || unit !== this.first.unit || done < this.first.done)
      this.first = { activity, unit, done, time };
    if (time < this.nextUpdate || !process.stderr.isTTY) return;
    this.nextUpdate = time + MILLISECONDS_BETWEEN_UPDATES;
    const rate = ((done - this.first.done) * 1000) / (time - this.first.time);
    const amount = (count: number): string =>
      unit === "bytes" ? formatBytes(count) : `${grouped(Math.round(count))} ${unit}`;
    const filled = total ? Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * done) / total)) : 0;
    const parts = [
      total
        ? `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${amount(done)}${unit === "files" ? ` of ${grouped(total)}` : ""}`
        : amount(done),
      rate > 0 && (total ? `${roughly((total - done) / rate)} left` : `${amount(rate)} a second`),
      bytes && formatBytes(bytes),
    ];
    this.draw(`${activity}: ${parts.filter(Boolean).join(", ")}`);
  };

  /** Prints above the line. A Report that ends the work of one file also ends the line that told of that work. */
  async makeWayFor(text: string, print: (text: string) => Promise<void>): Promise<void> {
    const kept = this.first.unit === "files" ? this.line : "";
    if (kept && (text === "" || !process.stdout.isTTY)) return print(text);
    this.clear();
    await print(text);
    if (kept) this.draw(kept);
  }

  clear(): void {
    if (this.line) this.draw("");
  }

  private draw(line: string): void {
    process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    this.line = line;
  }
}

function roughly(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
