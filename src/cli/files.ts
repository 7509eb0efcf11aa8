import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../base/errors.js";
import { notationForFileName } from "../languages/notations.js";
import type { Sink } from "../languages/options.js";
import { withSource } from "../languages/source.js";
import { nodePlatform } from "../entries/node-host.js";
import type { Input } from "../languages/input.js";

const CHUNK_BYTES = 1 << 18;
export const STANDARD_INPUT = "-";

/** A file as an input. It is opened when first read, so a missing file ends up in its own Report. */
export function inputFile(path: string): Input {
  if (path === STANDARD_INPUT) return { name: path, content: process.stdin };
  return new FileInput(path);
}

/** It is its own stream, which keeps a list of 100,000 files small. */
class FileInput {
  readonly content: AsyncIterable<Uint8Array> = this;
  size?: number;

  constructor(readonly name: string) {}

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    const file = attempt("cannot open the file", () => openSync(this.name, "r"));
    try {
      this.size = fstatSync(file).size;
      for (;;) {
        const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, this.size || CHUNK_BYTES));
        const length = attempt("cannot read the file", () => readSync(file, buffer));
        if (length === 0) return;
        yield buffer.subarray(0, length);
      }
    } finally {
      closeSync(file);
    }
  }
}

/** A Report names its file, and so would show the password in a server's URL that was taken for one. */
export function refuseQueueUrls(paths: string[]): void {
  if (paths.some((path) => /^(redis|valkey)s?:\/\//i.test(path)))
    throw new InputError("a server's URL stands in the place of a file; put --queue before it");
}

export function isPlainFile(path: string): boolean {
  try {
    return path === STANDARD_INPUT || !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The text of a file that an option names. */
export async function readText(path: string): Promise<string> {
  try {
    return await withSource(inputFile(path), nodePlatform, (source) => source.text());
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

/** The notation or drawing format that an output's name asks for. */
export function formatOfOutput(path: string): string {
  const format = /\.(dot|svg)$/i.exec(path)?.[1].toLowerCase() ?? notationForFileName(path)?.name;
  if (format) return format;
  throw new InputError(`the name ${path} does not tell what to write; name the format with --to`);
}

/** An output that appears whole or not at all: it is written beside its place, and moved there by `commit`. */
export class OutputFile {
  private readonly draftPath: string;
  private draft?: number;

  constructor(
    readonly path: string,
    inputs: string[],
  ) {
    if (path === "-") throw new InputError("an output cannot go to standard output; name a file");
    const identity = (name: string): string | undefined => {
      const found = attempt(`cannot use ${name}`, () => statSync(name, { throwIfNoEntry: false, bigint: true }));
      return found && `${found.dev}:${found.ino}`;
    };
    const own = identity(path);
    if (own && inputs.some((input) => identity(input) === own))
      throw new InputError(`${path} is an input; write to another file`);
    if (own && !statSync(path).isFile()) throw new InputError(`${path} is not a regular file`);
    attempt(`cannot write ${path}`, () => accessSync(dirname(path), constants.W_OK));
    this.draftPath = `${path}.${process.pid}.part`;
    process.on("exit", () => this.discard());
  }

  readonly write: Sink = (text) =>
    attempt(`cannot write ${this.path}`, () => writeFileSync((this.draft ??= openSync(this.draftPath, "wx")), text));

  /** Puts the file in place, and tells whether anything had been written. */
  commit(): boolean {
    if (this.draft === undefined) return false;
    attempt(`cannot write ${this.path}`, () => renameSync(this.draftPath, this.path));
    this.discard();
    return true;
  }

  discard(): void {
    if (this.draft === undefined) return;
    closeSync(this.draft);
    this.draft = undefined;
    rmSync(this.draftPath, { force: true });
  }
}

/** Turns a failure of the system into a message for the user. */
export function attempt<Value>(failure: string, act: () => Value): Value {
  try {
    return act();
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new InputError(`${failure}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}
