// A kernel is a folder of assembly/ with an index.ts. It compiles to build/kernels/FOLDER.wasm.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const CACHE = "node_modules/.cache/soundly-kernels";

const entryOf = (kernel: string): string => `assembly/${kernel}/index.ts`;

export const kernels = readdirSync("assembly").filter((folder) => existsSync(entryOf(folder)));

/** Runs the AssemblyScript compiler on a kernel, and throws its messages if it fails. */
export async function compileKernel(kernel: string, flags: string[]): Promise<void> {
  const { main } = await import("assemblyscript/asc");
  const { error, stderr } = await main([entryOf(kernel), ...flags]);
  if (error) throw new Error(`${kernel}: ${error.message}\n${stderr.toString()}`);
}

/** Compiles the kernels whose sources have changed. */
export async function buildKernels(): Promise<void> {
  mkdirSync("build/kernels", { recursive: true });
  for (const kernel of kernels) {
    const hash = createHash("sha1");
    for (const path of ["asconfig.json", ...sourcesOf(entryOf(kernel))]) hash.update(readFileSync(path));
    const cached = `${CACHE}/${kernel}-${hash.digest("hex")}.wasm`;
    if (!existsSync(cached)) await compileKernel(kernel, ["--outFile", cached]);
    copyFileSync(cached, `build/kernels/${kernel}.wasm`);
  }
}

function sourcesOf(entry: string): Set<string> {
  const sources = new Set([entry]);
  for (const path of sources) {
    for (const [, target] of readFileSync(path, "utf8").matchAll(/from "(\.[^"]*)"/g)) {
      sources.add(`${join(dirname(path), target)}.ts`);
    }
  }
  return sources;
}
