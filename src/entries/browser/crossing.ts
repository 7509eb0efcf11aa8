// A task's arguments on their way into a worker. Functions and streams cannot be copied, so they stay with the caller
// and are reached through a Line.
import { chunksOf } from "../../languages/input.js";

/** Calls the function, or takes the next piece of the stream, that stayed behind under a number. */
export type Line = (number: number, ...values: unknown[]) => Promise<unknown>;

export type Packed = { copy: unknown } | { fields: [string, Packed][] } | { callback: number } | { stream: number };

interface Parcel {
  packed: Packed[];
  line: Line;
  /** Lets go of the streams. */
  close(): void;
}

export function pack(values: unknown[]): Parcel {
  const kept: ((...values: unknown[]) => unknown)[] = [];
  const streams: AsyncIterator<unknown>[] = [];
  const packValue = (value: unknown): Packed => {
    if (typeof value === "function")
      return { callback: kept.push(async (...given) => void (await value(...given))) - 1 };
    // A File is read in the worker, so that its bytes never pass through the page's thread.
    if (value instanceof Blob) return { copy: value };
    if (value instanceof ReadableStream) return packValue(chunksOf(value));
    if (typeof value !== "object" || value === null || value instanceof ArrayBuffer || Symbol.iterator in value)
      return { copy: value };
    if (!(Symbol.asyncIterator in value))
      return { fields: Object.entries(value).map(([name, field]) => [name, packValue(field)]) };
    const stream = (value as AsyncIterable<unknown>)[Symbol.asyncIterator]();
    streams.push(stream);
    return { stream: kept.push(() => stream.next()) - 1 };
  };
  return {
    packed: values.map(packValue),
    line: async (number, ...given) => kept[number](...given),
    close: () => streams.forEach((stream) => void stream.return?.().catch(() => undefined)),
  };
}

export function unpack(packed: Packed, line: Line): unknown {
  if ("copy" in packed) return packed.copy;
  if ("callback" in packed) return (...values: unknown[]) => line(packed.callback, ...values);
  if ("stream" in packed) return { [Symbol.asyncIterator]: () => ({ next: () => line(packed.stream) }) };
  return Object.fromEntries(packed.fields.map(([name, field]) => [name, unpack(field, line)]));
}
