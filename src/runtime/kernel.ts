import { instantiateSync } from "@assemblyscript/loader";
import type { Workspace } from "./workspace.js";

/**
 * Starts a kernel in a workspace. `imports` maps module names, such as "model", to the functions that the kernel
 * declares with `@external`. One workspace serves one kind of kernel, since each puts its static data in the first page.
 */
export function startKernel<Exports>(
  module: WebAssembly.Module,
  workspace: Workspace,
  imports: Record<string, object> = {},
): Exports {
  return instantiateSync(module, { ...imports, env: { memory: workspace.memory } }).exports as Exports;
}
