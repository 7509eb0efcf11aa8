// A plain static host on loopback, standing for a user's own site.
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const FOLDERS = { "/soundly/": "build/web", "/viewer/": "node_modules/bpmn-js/dist", "/": "examples" };

export const STRICT_POLICY = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

/** A page with a bpmn-js modeller, which `startModeller` starts. */
export const MODELLER_PAGE = {
  "/index.html": `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/viewer/assets/diagram-js.css">
    <link rel="stylesheet" href="/viewer/assets/bpmn-font/css/bpmn.css"><div id="canvas"></div>
    <script src="/viewer/bpmn-modeler.production.min.js"></script><script type="module" src="/main.js"></script>`,
  "/main.js": `import soundly from "/soundly/bpmn-js.js";
    window.startModeller = (config) => {
      window.modeller = new BpmnJS({ container: "#canvas", height: 640, additionalModules: [soundly], soundly: config });
      window.nextReport = () => new Promise((resolve) => modeller.get("eventBus").once("soundly.checked", ({ report }) => resolve(report)));
    };`,
};

/** A page that has the library as `soundly`. */
export const LIBRARY_PAGE = {
  "/index.html": `<!doctype html><script type="module" src="/main.js"></script>`,
  "/main.js": `import * as soundly from "/soundly/soundly.js"; window.soundly = soundly;`,
};

export interface Site {
  url: string;
  /** The content of every file that was asked for, by path. */
  served: Map<string, Buffer>;
  close(): void;
}

export async function startSite(
  pages: Record<string, string>,
  headers: Record<string, string> = STRICT_POLICY,
  folders: Record<string, string> = FOLDERS,
): Promise<Site> {
  const served = new Map<string, Buffer>();
  const contentOf = (path: string): Buffer | undefined => {
    if (path in pages) return Buffer.from(pages[path]);
    const [prefix, folder] = Object.entries(folders).find(([start]) => path.startsWith(start))!;
    const file = join(folder, path.slice(prefix.length));
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
  };
  const server = createServer((request, response) => {
    const path = new URL(request.url!, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html");
    const content = contentOf(path);
    if (!content) return void response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
    served.set(path, content);
    response
      .writeHead(200, { ...headers, "Content-Type": MEDIA_TYPES[extname(path)] ?? "application/octet-stream" })
      .end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    served,
    close: () => server.close().closeAllConnections(),
  };
}

/** The gzipped bytes of soundly's files that a site has handed out, apart from Graphviz, which only draws. */
export function bytesOfSoundly({ served }: Site): number {
  const own = [...served].filter(([path]) => path.startsWith("/soundly/") && !path.includes("-viz-"));
  return own.reduce((sum, [, content]) => sum + gzipSync(content, { level: 9 }).length, 0);
}
