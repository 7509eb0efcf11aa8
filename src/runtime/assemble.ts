import compile from "watr/compile";
import { functions } from "../base/evaluate.js";
import type { Workspace } from "./workspace.js";

// What compiled expressions may call, beside their own instructions.
const PRELUDE = `
  (import "env" "memory" (memory 1))
  (import "host" "pow" (func $pow (param f64 f64) (result f64)))
  (import "host" "log" (func $log (param f64 f64) (result f64)))
  (import "host" "fail" (func $fail (param i32)))`;

/** Assembles the functions generated for a model, given in WebAssembly text. */
export function assemble(text: string): WebAssembly.Module {
  return new WebAssembly.Module(compile(`(module ${PRELUDE} ${text})`) as Uint8Array<ArrayBuffer>);
}

/** Starts a model's functions in a workspace. `(call $fail (i32.const N))` throws `errors[N]`. */
export function startModel<Exports>(module: WebAssembly.Module, workspace: Workspace, errors: Error[] = []): Exports {
  const fail = (index: number): never => {
    throw errors[index];
  };
  const host = { pow: functions.pow, log: functions.log, fail };
  return new WebAssembly.Instance(module, { env: { memory: workspace.memory }, host }).exports as Exports;
}
