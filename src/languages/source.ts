import { getEncoding } from "encoding-sniffer/sniffer";
import { InputError, messageOf } from "../base/errors.js";
import type { Platform } from "../runtime/platform.js";
import { type Input, namedContentOf } from "./input.js";

/** An input that has been opened and, if need be, is being decompressed. Read it once, by `chunks` or by `text`. */
export interface Source {
  /** The name without folders and without ".gz". */
  name: string;
  /** The first 64 kB or more, unless the whole is shorter. */
  head: Uint8Array;
  /** The encoding that a byte-order mark or XML declaration names; otherwise UTF-8. */
  encoding: string;
  /** Whether the caller passed text, which needs no guess at its encoding. */
  isText: boolean;
  /** Bytes taken from the input so far, before decompression, and its size if that is known. */
  position(): { done: number; total?: number };
  chunks(): AsyncIterable<Uint8Array>;
  /** The whole, decoded. Refuses more than LARGEST_TEXT bytes. */
  text(): Promise<string>;
}

const HEAD_BYTES = 65536;
const PIECE_BYTES = 1 << 20;
/** The size limit for files that are read whole, which are all but logs. */
const LARGEST_TEXT = 128 * 2 ** 20;

/** Opens an input, hands it to `read`, and lets go of its stream afterwards. */
export async function withSource<Value>(
  input: Input,
  platform: Platform,
  read: (source: Source) => Promise<Value>,
): Promise<Value> {
  const { name, content, size } = namedContentOf(input);
  const isText = typeof content === "string";
  const bytes = isText ? new TextEncoder().encode(content) : content;
  let done = 0;
  const raw = (async function* () {
    for await (const chunk of ArrayBuffer.isView(bytes) ? piecesOf(bytes) : bytes) {
      done += chunk.length;
      yield chunk;
    }
  })();
  try {
    let { head, all } = await peek(raw);
    if (head[0] === 0x1f && head[1] === 0x8b) ({ head, all } = await peek(decompressed(all, platform)));
    const encoding = isText ? "utf-8" : getEncoding(head, { defaultEncoding: "utf-8" });
    return await read({
      name: name.replace(/^.*[\\/]|\.gz$/gi, ""),
      head,
      encoding,
      isText,
      position: () => ({ done, total: ArrayBuffer.isView(bytes) ? bytes.length : size }),
      chunks: () => all,
      text: () => decodeWhole(all, encoding),
    });
  } finally {
    await raw.return();
  }
}

function* piecesOf(bytes: Uint8Array): Iterable<Uint8Array> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) yield bytes.subarray(start, start + PIECE_BYTES);
}

async function peek(stream: AsyncIterable<Uint8Array>): Promise<{ head: Uint8Array; all: AsyncIterable<Uint8Array> }> {
  const rest = stream[Symbol.asyncIterator]();
  const pieces: Uint8Array[] = [];
  let length = 0;
  while (length < HEAD_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    pieces.push(next.value);
    length += next.value.length;
  }
  const head = new Uint8Array(length);
  for (const piece of pieces.reverse()) head.set(piece, (length -= piece.length));
  const all = (async function* () {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  })();
  return { head, all };
}

async function* decompressed(chunks: AsyncIterable<Uint8Array>, platform: Platform): AsyncIterable<Uint8Array> {
  try {
    yield* platform.gunzip(chunks);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`the archive is damaged or cut off (${messageOf(error)})`);
  }
}

export function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding);
  } catch {
    throw new InputError(`the encoding ${encoding} is not supported; save the file as UTF-8`);
  }
}

async function decodeWhole(chunks: AsyncIterable<Uint8Array>, encoding: string): Promise<string> {
  const decoder = decoderFor(encoding);
  let text = "";
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > LARGEST_TEXT) throw new InputError(`a model may have at most ${LARGEST_TEXT / 2 ** 20} MB`);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}
