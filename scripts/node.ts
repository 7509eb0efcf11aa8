// Bundles the library, the command and the worker for Node. Chunks load on demand, which keeps start-up short.
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

export async function buildForNode(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: object };
  rmSync("build/chunks", { recursive: true, force: true });
  await build({
    entryPoints: {
      cli: "src/cli/main.ts",
      node: "src/entries/node.ts",
      "node-worker": "src/entries/node-worker.ts",
      "node-module-host": "src/entries/node-module-host.ts",
    },
    outdir: "build",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    external: Object.keys(dependencies),
    minifyWhitespace: true,
    minifySyntax: true,
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
    logLevel: "warning",
  });
  chmodSync("build/cli.js", 0o755);
}
