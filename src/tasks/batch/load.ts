import { type Input, type NamedContent, namedContentOf } from "../../languages/input.js";

/** A larger file is not held whole, and so cannot travel in a job. */
export const LARGEST_FILE_IN_JOB = 32 * 2 ** 20;

/** Reads a stream into bytes of their own. One that is too large, or that fails, stays a stream that acts as it did. */
export async function load(input: Input): Promise<NamedContent> {
  const { name, content, size } = namedContentOf(input);
  if (typeof content === "string") return { name, content };
  // A view would take its whole buffer along to a worker.
  if (ArrayBuffer.isView(content)) return { name, content: joined([content]) };
  const rest = content[Symbol.asyncIterator]();
  const pieces: Uint8Array[] = [];
  let failure: unknown;
  try {
    for (let length = 0; length <= LARGEST_FILE_IN_JOB; length += pieces.at(-1)!.length) {
      const next = await rest.next();
      if (next.done) return { name, content: joined(pieces) };
      pieces.push(next.value);
    }
  } catch (error) {
    failure = error;
  }
  async function* again(): AsyncIterable<Uint8Array> {
    try {
      if (failure) throw failure;
      yield* pieces.splice(0);
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { name, content: again(), size };
}

/** A gzip file ends with the length of what it holds (RFC 1952, ISIZE). */
export function unpackedLength(content: string | Uint8Array): number {
  if (typeof content === "string" || content.length < 4 || content[0] !== 0x1f || content[1] !== 0x8b)
    return content.length;
  return Math.max(content.length, new DataView(content.slice(-4).buffer).getUint32(0, true));
}

function joined(pieces: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const piece of pieces) whole.set(piece, (end += piece.length) - piece.length);
  return whole;
}
