// The command and the worker threads start from one CommonJS bundle, with the bytecode that V8 made of it during the
// build. That halves the time of a small check. Another version of V8 rejects the bytecode, and compiles the text.
import { createRequire } from "node:module";
import type { Script } from "node:vm";

/** The exports of src/cli/bundle.ts. */
export interface Bundle {
  runCommand(args: string[]): Promise<void>;
  serveJobs(): Promise<void>;
}

// Importing one of Node's modules would load all that it can export; requiring it does not.
const load = createRequire(import.meta.url);

export const bytecodePath = (): string => `${load.resolve("#bundle")}.bytecode`;

export function loadBundle(withBytecode = true): { bundle: Bundle; script: Script } {
  const { readFileSync } = load("node:fs") as typeof import("node:fs");
  const vm = load("node:vm") as typeof import("node:vm");
  const filename = load.resolve("#bundle");
  const text = readFileSync(filename, "latin1");
  const script = new vm.Script(text, { filename, cachedData: withBytecode ? readFileSync(bytecodePath()) : undefined });
  const module = { exports: {} as Bundle };
  script.runInThisContext()(module, load, import.meta.url);
  return { bundle: module.exports, script };
}
