// Builds build/web: the browser library, the bpmn-js module, the custom element and the workbench, as one folder that
// any static host can serve. All scripts lie side by side, since they find the worker and the kernels by relative URL.
import { cpSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { examples } from "../src/web/workbench/examples.js";
import { kernels } from "./kernels.js";

const FOLDER = "build/web";

const common: BuildOptions = {
  outdir: FOLDER,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox128", "safari17.5"],
  logLevel: "warning",
};

/** Supplies the modules that `filter` matches from a text. */
function generated(name: string, filter: RegExp, contents: string): Plugin {
  return {
    name,
    setup(plugin) {
      plugin.onResolve({ filter }, () => ({ path: name, namespace: name }));
      plugin.onLoad({ filter: /^/, namespace: name }, () => ({ contents }));
    },
  };
}

// Vite would turn a small kernel into a data: URL, which a strict content security policy refuses.
const kernelUrls = kernels.map((name) => `"${name}": new URL("./${name}.wasm?no-inline", import.meta.url)`);

/** Of the formats of the editor's font, only WOFF2 is shipped. */
const leanAssets: Plugin = {
  name: "lean-assets",
  setup: (plugin) => plugin.onResolve({ filter: /\.(eot|ttf|woff|svg)\?/ }, () => ({ external: true })),
};

export async function buildForWeb(): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  await Promise.all([
    build({
      ...common,
      entryPoints: {
        soundly: "src/entries/browser.ts",
        "bpmn-js": "src/web/bpmn-js/module.ts",
        element: "src/web/element.ts",
        workbench: "src/web/workbench/main.ts",
      },
      splitting: true,
      chunkNames: "page-[name]-[hash]",
    }),
    build({
      ...common,
      entryPoints: { worker: "src/entries/browser/worker.ts" },
      splitting: true,
      chunkNames: "worker-[name]-[hash]",
      // The sniffer needs only the names of encodings, and not 85 kB of tables to decode them.
      alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" },
      plugins: [
        generated("kernel-urls", /^#kernel-urls$/, `export default {${kernelUrls.join()}}`),
        // HiGHS names Node's modules in branches that a browser never takes.
        generated("no-node", /^node:/, "module.exports = {}"),
      ],
    }),
    build({ ...common, entryPoints: ["src/web/report-script.ts"], format: "iife" }),
    build({
      ...common,
      entryPoints: ["workbench.css", "editor.css", "index.html", "icon.svg"].map((name) => `src/web/workbench/${name}`),
      loader: { ".woff2": "file", ".html": "copy", ".svg": "copy" },
      plugins: [leanAssets],
    }),
  ]);
  for (const name of kernels) cpSync(`build/kernels/${name}.wasm`, `${FOLDER}/${name}.wasm`);
  cpSync(fileURLToPath(import.meta.resolve("highs/runtime")), `${FOLDER}/highs.wasm`);
  for (const path of examples.flatMap(({ files }) => files)) cpSync(`examples/${path}`, `${FOLDER}/examples/${path}`);
}
