// Splits a log along a cut. Events that contradict the cut are dropped, as few as possible.
import { type Variant, type Variants, variantsOf } from "../log.js";
import type { Cut } from "./cuts.js";

/** The traces with only the given activities, numbered anew. An activity that does not occur is left out. */
export function project({ activities, variants }: Variants, kept: Iterable<number>): Variants {
  const wanted = new Set(kept);
  const occurs = new Uint8Array(activities.length);
  for (const { trace } of variants) for (let index = 0; index < trace.length; index++) occurs[trace[index]] = 1;
  const names: string[] = [];
  const numbers = Int32Array.from(activities, (name, old) =>
    occurs[old] && wanted.has(old) ? names.push(name) - 1 : -1,
  );
  const events = new Int32Array(variants.reduce((sum, { trace }) => sum + trace.length, 0));
  let end = 0;
  const projected = variants.map(({ trace, cases }) => {
    const start = end;
    for (let index = 0; index < trace.length; index++)
      if (numbers[trace[index]] >= 0) events[end++] = numbers[trace[index]];
    return { trace: events.subarray(start, end), cases };
  });
  return { activities: names, variants: variantsOf(projected) };
}

/** Hands each piece of a trace to a part. */
type Splitter = (
  trace: Int32Array,
  partOf: Int32Array,
  parts: number,
  emit: (part: number, piece: Int32Array) => void,
) => void;

export function splitLog(log: Variants, { kind, parts }: Cut): Variants[] {
  if (kind === "parallel") return parts.map((part) => project(log, part));
  const partOf = new Int32Array(log.activities.length);
  parts.forEach((part, index) => part.forEach((activity) => (partOf[activity] = index)));
  const pieces = parts.map((): Variant[] => []);
  for (const { trace, cases } of log.variants) {
    SPLITTERS[kind](trace, partOf, parts.length, (part, piece) => pieces[part].push({ trace: piece, cases }));
  }
  return parts.map((part, index) => project({ activities: log.activities, variants: pieces[index] }, part));
}

const splitChoice: Splitter = (trace, partOf, parts, emit) => {
  const events = new Int32Array(parts);
  for (const activity of trace) events[partOf[activity]]++;
  emit(events.indexOf(Math.max(...events)), trace);
};

// Each part ends where its own events most outnumber those of later parts.
const splitSequence: Splitter = (trace, partOf, parts, emit) => {
  let start = 0;
  for (let part = 0; part < parts; part++) {
    let [end, lead, bestLead] = [start, 0, 0];
    for (let position = start; position < trace.length; position++) {
      const other = partOf[trace[position]];
      lead += other === part ? 1 : other > part ? -1 : 0;
      if (lead > bestLead) [end, bestLead] = [position + 1, lead];
    }
    emit(part, trace.subarray(start, end));
    start = end;
  }
};

// The body runs first, last and between any two ways back, if need be without events.
const splitLoop: Splitter = (trace, partOf, _parts, emit) => {
  let owesBody = true;
  for (let start = 0, end = 0; start < trace.length; start = end) {
    const part = partOf[trace[start]];
    while (end < trace.length && partOf[trace[end]] === part) end++;
    if (part > 0 && owesBody) emit(0, trace.subarray(0, 0));
    emit(part, trace.subarray(start, end));
    owesBody = part > 0;
  }
  if (owesBody) emit(0, trace.subarray(0, 0));
};

const SPLITTERS = { choice: splitChoice, sequence: splitSequence, loop: splitLoop };

/** The log with each trace cut wherever `breaks` holds for two neighbours, unless that is nowhere. */
export function cutTraces(log: Variants, breaks: (before: number, after: number) => boolean): Variants | undefined {
  const pieces: Variant[] = [];
  for (const { trace, cases } of log.variants) {
    let start = 0;
    for (let end = 1; end <= trace.length; end++) {
      if (end < trace.length && !breaks(trace[end - 1], trace[end])) continue;
      pieces.push({ trace: trace.subarray(start, end), cases });
      start = end;
    }
  }
  return pieces.length > log.variants.length ? { activities: log.activities, variants: variantsOf(pieces) } : undefined;
}
