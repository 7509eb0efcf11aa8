import type { Progress } from "../base/options.js";
import { grouped } from "../base/wording.js";
import { formatBytes } from "../report/format.js";

const QUIET_MILLISECONDS = 1000;
const MILLISECONDS_BETWEEN_UPDATES = 100;
const BAR_WIDTH = 20;

/** One line on a terminal's standard error, for work that takes more than a second. */
export class ProgressLine {
  private nextUpdate = performance.now() + QUIET_MILLISECONDS;
  private first = { activity: "", done: 0, time: 0 };
  private visible = false;

  readonly show = ({ activity, done, total, unit, bytes }: Progress): void => {
    const time = performance.now();
    if (activity !== this.first.activity || done < this.first.done) this.first = { activity, done, time };
    if (time < this.nextUpdate || !process.stderr.isTTY) return;
    this.nextUpdate = time + MILLISECONDS_BETWEEN_UPDATES;
    const rate = ((done - this.first.done) * 1000) / (time - this.first.time);
    const amount = (count: number): string =>
      unit === "bytes" ? formatBytes(count) : `${grouped(Math.round(count))} ${unit}`;
    const filled = total ? Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * done) / total)) : 0;
    const parts = [
      total ? `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${amount(done)}` : amount(done),
      rate > 0 && (total ? `${Math.ceil((total - done) / rate)} s left` : `${amount(rate)} a second`),
      bytes && formatBytes(bytes),
    ];
    const line = `${activity}: ${parts.filter(Boolean).join(", ")}`;
    process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    this.visible = true;
  };

  clear(): void {
    if (this.visible) process.stderr.write("\r\x1b[K");
    this.visible = false;
  }
}
