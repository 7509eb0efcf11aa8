import type { Location, Problem, Result } from "./report.js";

/** The input, a property or an option is at fault. The message is for the user. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problem: Problem;

  constructor(message: string, { line, column, element }: Location = {}) {
    super(message);
    this.problem = {
      message,
      ...(line !== undefined && { line }),
      ...(column !== undefined && { column }),
      ...(element !== undefined && { element }),
    };
  }
}

export type Limit = "time" | "memory" | "size" | "cancelled";

/** A limit cut the work short. The message names the limit and says how to raise it. */
export class LimitReached extends Error {
  override readonly name = "LimitReached";

  constructor(
    readonly limit: Limit,
    message: string,
  ) {
    super(message);
  }
}

/** The Result of a property whose analysis threw. Anything but bad input or a limit is a bug, and is thrown on. */
export function resultOfFailure(property: string, error: unknown): Result {
  if (error instanceof InputError) return { property, error: error.problem };
  if (error instanceof LimitReached) return { property, verdict: "unknown", reason: error.message };
  throw error;
}

/** An error as plain data, so that it can leave a worker. */
export interface PackedError extends Problem {
  name: string;
  limit?: Limit;
}

export function packError(error: unknown): PackedError {
  if (error instanceof InputError) return { name: error.name, ...error.problem };
  if (error instanceof LimitReached) return { name: error.name, message: error.message, limit: error.limit };
  return { name: "Error", message: messageOf(error) };
}

export function unpackError(packed: PackedError): Error {
  if (packed.name === "InputError") return new InputError(packed.message, packed);
  return packed.limit ? new LimitReached(packed.limit, packed.message) : new Error(packed.message);
}

/** Firefox has an error of its own for it. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
