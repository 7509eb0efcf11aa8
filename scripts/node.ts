// Builds for Node: the library as modules that load on demand, and the bundle that the command and the workers run.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type BuildOptions } from "esbuild";
import { noticesFor } from "./notices.js";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: object };

const common: BuildOptions = {
  outdir: "build",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: Object.keys(dependencies),
  // The sniffer needs only the names of encodings, and not the tables to decode them.
  alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" },
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  logLevel: "warning",
};

export async function buildForNode(): Promise<void> {
  rmSync("build/chunks", { recursive: true, force: true });
  const built = await Promise.all([
    build({
      ...common,
      entryPoints: ["src/entries/node.ts", "src/entries/node-module-host.ts"],
      splitting: true,
      chunkNames: "chunks/[name]-[hash]",
      // Bundled CommonJS packages call require() for Node's own modules.
      banner: {
        js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
      },
    }),
    build({ ...common, entryPoints: { cli: "src/cli/main.ts", "node-worker": "src/entries/node-worker.ts" } }),
    build({
      ...common,
      entryPoints: ["src/cli/bundle.ts"],
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      define: { "import.meta.url": "moduleUrl" },
      supported: { "dynamic-import": false },
      banner: { js: "(function (module, require, moduleUrl) {" },
      footer: { js: "})" },
    }),
  ]);
  escapeToAscii("build/bundle.cjs");
  writeFileSync("build/licences.txt", noticesFor(built.flatMap(({ metafile }) => Object.keys(metafile!.inputs))));
  chmodSync("build/cli.js", 0o755);
  execFileSync(process.execPath, ["--import", "tsx", "scripts/bytecode.ts"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}

// One wide character would double the size of the whole text in V8. esbuild leaves them in patterns and templates.
function escapeToAscii(path: string): void {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escape));
}
