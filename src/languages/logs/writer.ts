// What the XES and CSV writers take: a layout, and then events one at a time.
import { InputError } from "../../base/errors.js";
import type { Column, Log } from "../../engines/mining/log.js";
import type { Contents } from "../notation.js";

export interface LogLayout {
  /** What an event's time is: milliseconds since 1970, or a plain number. Absent if events have none. */
  time?: "date" | "number";
  /** The further attributes of events, and those of cases. */
  columns?: Attribute[];
  caseColumns?: Attribute[];
}

export interface Attribute {
  name: string;
  /** A XES type: string, int, float, boolean, date or id. */
  type: string;
}

/** The empty text and `undefined` are missing values. */
export type Value = string | number | boolean | undefined;

export interface EventRecord {
  activity: string;
  time?: number;
  /** The minutes by which local time was ahead of UTC. */
  offset?: number;
  /** In the order of the layout's `columns`. */
  values?: Value[];
}

/** A file is `head`, then the text of each case, then `tail`. Cases may be written anywhere, even in a worker. */
export interface LogWriter {
  head: string;
  /** `values` are in the order of the layout's `caseColumns`. */
  case(id: string, values?: Value[]): CaseWriter;
  tail: string;
}

/** A case is `head`, then the text of each event, then `tail`. */
export interface CaseWriter {
  head: string;
  event(record: EventRecord): string;
  tail: string;
}

const PIECE_CHARACTERS = 1 << 18;
const TYPE_PATTERNS = {
  int: /^(0|-?[1-9]\d{0,17})$/,
  float: /^-?(0|[1-9]\d{0,14})(\.\d+)?$/,
  boolean: /^(true|false)$/,
};

export async function logToWrite({ log: read }: Contents): Promise<Log> {
  if (!read) throw new InputError("only an event log can be written as one; simulate makes a log of a model");
  const log = await read();
  if (log.times?.doubt) throw new InputError(log.times.doubt);
  return log;
}

/** A whole log, in pieces. */
export function* textOfLog(log: Log, writerFor: (layout: LogLayout) => LogWriter): Iterable<string> {
  const attributes = (columns: Log["columns"]): Attribute[] =>
    Array.from(columns, ([name, column]) => ({ name, type: typeOf(column) }));
  const layout = { time: log.times?.kind, columns: attributes(log.columns), caseColumns: attributes(log.caseColumns) };
  const writer = writerFor(layout);
  let piece = writer.head;
  for (const [index, id] of log.caseIds.entries()) {
    const { head, event: textOf, tail } = writer.case(id, valuesAt(log.caseColumns, index));
    piece += head;
    for (let event = log.caseStarts[index]; event < log.caseStarts[index + 1]; event++) {
      piece += textOf(eventRecord(log, event));
      if (piece.length < PIECE_CHARACTERS) continue;
      yield piece;
      piece = "";
    }
    piece += tail;
  }
  yield piece + writer.tail;
}

function typeOf({ type, values }: Column): string {
  const fits = (pattern: RegExp): boolean => values.every((value) => value === "" || pattern.test(value));
  return type ?? Object.entries(TYPE_PATTERNS).find(([, pattern]) => fits(pattern))?.[0] ?? "string";
}

function eventRecord({ activities, events, times, columns }: Log, event: number): EventRecord {
  const time = times?.values[event];
  return {
    activity: activities[events[event]],
    time: Number.isNaN(time) ? undefined : time,
    offset: times?.offsets[event],
    values: valuesAt(columns, event),
  };
}

function valuesAt(columns: Log["columns"], row: number): string[] {
  return Array.from(columns.values(), ({ values, codes }) => values[codes[row] ?? 0]);
}

/** Renames the attributes whose names the format needs for itself. */
export function avoiding(reserved: string[], attributes: Attribute[] = []): Attribute[] {
  return attributes.map(({ name, type }) => ({ name: reserved.includes(name) ? `original:${name}` : name, type }));
}
