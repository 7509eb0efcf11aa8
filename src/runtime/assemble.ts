import compile from "watr/compile";
import { InputError } from "../base/errors.js";
import { functions } from "../base/evaluate.js";
import type { Problem } from "../base/report.js";
import type { Workspace } from "./workspace.js";

/** What compiled expressions may call, beside their own instructions. */
const HOST_FUNCTIONS = {
  pow: "(param f64 f64) (result f64)",
  log: "(param f64 f64) (result f64)",
  fail: "(param i32)",
};

/** Assembles the functions generated for a model, given in WebAssembly text. */
export function assemble(text: string): WebAssembly.Module {
  // V8 compiles a wrapper for each import, which takes longer than a small model's own code.
  const imports = Object.entries(HOST_FUNCTIONS)
    .filter(([name]) => text.includes(`$${name}`))
    .map(([name, type]) => `(import "host" "${name}" (func $${name} ${type}))`);
  const whole = `(module (import "env" "memory" (memory 1)) ${imports.join(" ")} ${text})`;
  return new WebAssembly.Module(compile(whole) as Uint8Array<ArrayBuffer>);
}

/** Starts a model's functions in a workspace. `(call $fail (i32.const N))` throws `errors[N]`. */
export function startModel<Exports>(module: WebAssembly.Module, workspace: Workspace, errors: Problem[] = []): Exports {
  const fail = (index: number): never => {
    throw new InputError(errors[index].message, errors[index]);
  };
  const host = { pow: functions.pow, log: functions.log, fail };
  return new WebAssembly.Instance(module, { env: { memory: workspace.memory }, host }).exports as Exports;
}
