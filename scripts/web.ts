// Builds build/web: the browser library, the bpmn-js module, the custom element and the workbench, as one folder that
// any static host can serve. All scripts lie side by side, since they find the worker and the kernels by relative URL.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build, type BuildOptions } from "esbuild";
import { build as rollUp, type CodeSplittingGroup } from "rolldown";
import { examples } from "../src/web/workbench/examples.js";
import { kernels } from "./kernels.js";
import { noticesFor } from "./notices.js";

const FOLDER = "build/web";
const BROWSERS = ["chrome123", "firefox128", "safari17.5"];
const common: BuildOptions = { outdir: FOLDER, bundle: true, minify: true, target: BROWSERS, logLevel: "warning" };

/** Code that nearly always loads together compresses better as one file. Each takes the imports that no earlier one has. */
const WORKER_CHUNKS: CodeSplittingGroup[] = [
  { name: "core", test: /entries.browser.service/ },
  { name: "runtime", test: /src.(runtime|base.(expression|evaluate)|languages.lines)/ },
  { name: "xml", test: /languages.xml/ },
  { name: "net", test: /engines.nets.(net|conditions|replay)\.ts/ },
  {
    name: "net-checks",
    test: /engines.nets.(checking|explicit.(method|goal-watch))|tasks.nets.check|repairs.dead-tasks/,
  },
  { name: "bpmn", test: /languages.bpmn.(timed.)?index|tasks.timed.check\.ts/ },
];

export async function buildForWeb(): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  const [pageSources, workerSources] = await Promise.all([buildPageScripts(), buildWorker(), buildOtherFiles()]);
  writeFileSync(`${FOLDER}/licences.txt`, noticesFor([...pageSources, ...workerSources]));
  for (const name of kernels) cpSync(`build/kernels/${name}.wasm`, `${FOLDER}/${name}.wasm`);
  cpSync(fileURLToPath(import.meta.resolve("highs/runtime")), `${FOLDER}/highs.wasm`);
  for (const path of examples.flatMap(({ files }) => files)) cpSync(`examples/${path}`, `${FOLDER}/examples/${path}`);
}

/** Gives the paths of the files that were bundled, as does `buildWorker`. */
async function buildPageScripts(): Promise<string[]> {
  const entryPoints = {
    soundly: "src/entries/browser.ts",
    "bpmn-js": "src/web/bpmn-js/module.ts",
    element: "src/web/element.ts",
    workbench: "src/web/workbench/main.ts",
  };
  const { metafile } = await build({
    ...common,
    entryPoints,
    format: "esm",
    splitting: true,
    chunkNames: "page-[name]-[hash]",
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

// Rolldown merges chunks that always load together, where esbuild leaves dozens of tiny ones that compress badly.
async function buildWorker(): Promise<string[]> {
  // Without "no-inline", Vite would turn a small kernel into a data: URL, which a strict security policy refuses.
  const kernelUrls = kernels.map((name) => `"${name}": new URL("./${name}.wasm?no-inline", import.meta.url)`);
  const generated = /^(#kernel-urls$|node:)/;
  const { output } = await rollUp({
    input: { worker: "src/entries/browser/worker.ts" },
    platform: "browser",
    moduleTypes: { ".css": "text" },
    transform: { target: BROWSERS },
    // The sniffer needs only the names of encodings, and not 85 kB of tables to decode them.
    resolve: { alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" } },
    checks: { pluginTimings: false, ineffectiveDynamicImport: false },
    plugins: [
      {
        name: "generated-modules",
        resolveId: { filter: { id: generated }, handler: (id) => id },
        // HiGHS names Node's modules in branches that a browser never takes.
        load: {
          filter: { id: generated },
          handler: (id) => (id === "#kernel-urls" ? `export default {${kernelUrls.join()}}` : "module.exports = {}"),
        },
      },
    ],
    output: {
      dir: FOLDER,
      minify: true,
      comments: { legal: true, annotation: false, jsdoc: false },
      chunkFileNames: "worker-[name]-[hash].js",
      codeSplitting: {
        groups: WORKER_CHUNKS.map((group, index) => ({ ...group, priority: WORKER_CHUNKS.length - index })),
      },
    },
  });
  return output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
}

async function buildOtherFiles(): Promise<void> {
  await build({ ...common, entryPoints: ["src/web/report-script.ts"], format: "iife" });
  await build({
    ...common,
    entryPoints: ["workbench.css", "editor.css", "index.html", "icon.svg"].map((name) => `src/web/workbench/${name}`),
    loader: { ".woff2": "file", ".html": "copy", ".svg": "copy" },
    plugins: [
      {
        name: "only-woff2",
        setup: (plugin) => plugin.onResolve({ filter: /\.(eot|ttf|woff|svg)\?/ }, () => ({ external: true })),
      },
    ],
  });
}
