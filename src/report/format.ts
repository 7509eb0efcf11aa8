// Wording that all views share.
import type { Effort, Location, Result } from "../base/report.js";
import { grouped } from "../base/wording.js";

export function formatNumber(value: number | string): string {
  if (typeof value === "string") return /^\d+$/.test(value) ? grouped(value) : value;
  return Number.isSafeInteger(value) ? grouped(value) : String(Number(value.toPrecision(6)));
}

/** A result's value with its interval, or "" if it has neither. */
export function formatValue({ value, interval }: Result): string {
  const range = interval ? `[${interval.map(formatNumber).join(", ")}]` : "";
  return value === undefined ? range : `${formatNumber(value)}${range && ` in ${range}`}`;
}

/** "line 3, column 7", or "". */
export function formatLocation({ line, column }: Location): string {
  if (line === undefined) return "";
  return column === undefined ? `line ${line}` : `line ${line}, column ${column}`;
}

export function formatBytes(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} kB` : `${grouped(Math.round(bytes / 2 ** 20))} MB`;
}

export function formatSeconds(seconds: number): string {
  return seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;
}

/** A rate says nothing about a search shorter or smaller than this. */
const LEAST_SECONDS_FOR_RATE = 0.05;
const LEAST_STATES_FOR_RATE = 1000;

export function formatEffort({ method, seconds, states, unit = "states", bytes }: Effort): string {
  const parts = [formatSeconds(seconds)];
  if (states !== undefined) parts.unshift(`${grouped(states)} ${unit}`);
  if (states && states >= LEAST_STATES_FOR_RATE && seconds >= LEAST_SECONDS_FOR_RATE) {
    parts.push(`${grouped(Math.round(states / seconds))} ${unit} a second`);
    if (bytes) parts.push(`${(bytes / states).toFixed(1)} bytes a state`);
  }
  return `${method}: ${parts.join(", ")}`;
}
