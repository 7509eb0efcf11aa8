// Hands out the workbench's files. It computes nothing, and receives nothing.
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname, extname, join, sep } from "node:path";
import { InputError, messageOf } from "../base/errors.js";

const HOST = "127.0.0.1";
const HIGHEST_PORT = 65535;
const MEDIA_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".wasm", "application/wasm"],
  [".txt", "text/plain; charset=utf-8"],
]);
const HEADERS = {
  "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

/** Starts the server, and gives its address. */
export async function serveWorkbench(port: number): Promise<string> {
  if (!Number.isInteger(port) || port < 0 || port > HIGHEST_PORT) {
    throw new InputError(`--port must be a whole number from 0 to ${HIGHEST_PORT}`);
  }
  const files = ownFiles();
  const server = createServer((request, response) => void answer(request, response, files));
  await once(server.listen(port, HOST), "listening").catch((error: NodeJS.ErrnoException) => {
    const reason = error.code === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new InputError(`cannot listen on port ${port}: ${reason}; choose another with --port`);
  });
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
}

/** The files by URL path. A request is only ever looked up here, and never made into a path. */
function ownFiles(): Map<string, string> {
  const page = createRequire(import.meta.url).resolve("#web/index.html");
  const files = readdirSync(dirname(page), { recursive: true, encoding: "utf8" })
    .map((name) => [encodeURI(`/${name.replaceAll(sep, "/")}`), join(dirname(page), name)] as const)
    .filter(([, path]) => statSync(path).isFile());
  return new Map([["/", page], ...files]);
}

async function answer(
  { method, url = "" }: IncomingMessage,
  response: ServerResponse,
  files: Map<string, string>,
): Promise<void> {
  if (method !== "GET" && method !== "HEAD") return void response.writeHead(405, { Allow: "GET, HEAD" }).end();
  const path = files.get(url.split("?")[0]);
  const content = path && (await readFile(path).catch(() => undefined));
  if (!content) return void response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
  const type = MEDIA_TYPES.get(extname(path)) ?? "application/octet-stream";
  response.writeHead(200, { ...HEADERS, "Content-Type": type, "Content-Length": content.length }).end(content);
}
