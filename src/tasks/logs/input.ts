import { InputError } from "../../base/errors.js";
import type { Log } from "../../engines/mining/log.js";
import type { Contents } from "../../languages/notation.js";

export function logOf(contents: Contents): Promise<Log> {
  if (contents.log) return contents.log();
  throw new InputError("this is a model, where an event log in XES or CSV was expected");
}
