// The forms in which a caller hands over a file.
import { InputError, LimitReached, messageOf } from "../base/errors.js";

/** Text, bytes, or a stream of bytes. */
export type Content = string | Uint8Array | AsyncIterable<Uint8Array>;

/** A name helps to tell the notation; a size in bytes lets progress show a total. */
export interface NamedContent {
  name: string;
  content: Content;
  size?: number;
}

/** What the caller hands over. A File brings its own name. */
export type Input = Content | ArrayBuffer | Blob | NamedContent;

export function nameOf(input: Input): string {
  return (input as Partial<NamedContent> | undefined)?.name ?? "input";
}

/** Any input in one form. */
export function namedContentOf(input: Input): NamedContent {
  const { content = input, size } = Object(input) as { content?: Input; size?: number };
  const name = nameOf(input);
  if (typeof content === "string" || ArrayBuffer.isView(content)) return { name, content };
  if (content instanceof ArrayBuffer) return { name, content: new Uint8Array(content) };
  if (content instanceof Blob) return { name, content: bytesOf(content), size: content.size };
  if (Symbol.asyncIterator in Object(content))
    return { name, content: checked(content as AsyncIterable<unknown>), size };
  throw new InputError("an input is text, bytes, a stream of bytes, a File, or { name, content }");
}

/** Not every browser can iterate over a stream. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

async function* bytesOf(file: Blob): AsyncIterable<Uint8Array> {
  try {
    yield* chunksOf(file.stream());
  } catch {
    throw new InputError("cannot read the file; it may have been changed or moved since it was picked");
  }
}

async function* checked(stream: AsyncIterable<unknown>): AsyncIterable<Uint8Array> {
  try {
    for await (const chunk of stream) {
      if (!ArrayBuffer.isView(chunk)) throw new InputError("a stream must give bytes; open it without an encoding");
      yield chunk as Uint8Array;
    }
  } catch (error) {
    if (error instanceof InputError || error instanceof LimitReached) throw error;
    throw new InputError(`cannot read the input: ${messageOf(error)}`);
  }
}
