// A queue's server on loopback, and workers for it, for the tests and the benchmark.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import type { Readable } from "node:stream";

export const serverProgram = ["valkey-server", "redis-server"].find((name) => !spawnSync(name, ["--version"]).error);
export const NO_SERVER = "neither valkey-server nor redis-server is on the PATH";

export interface Server {
  port: number;
  url: string;
  process: ChildProcess;
}

/** It keeps nothing on disk, so a restart on the same port loses everything. */
export async function startServer(port?: number, ...settings: string[]): Promise<Server> {
  if (!serverProgram) throw new Error(NO_SERVER);
  port ??= await freePort();
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", tmpdir(), ...settings];
  const child = spawn(serverProgram, args, { stdio: ["ignore", "pipe", "inherit"] });
  await printed(child.stdout, "Ready to accept connections");
  return { port, url: `redis://127.0.0.1:${port}`, process: child };
}

/** Resolves when the worker takes jobs. */
export async function startQueueWorker(url: string, args: string[] = [], env = {}): Promise<ChildProcess> {
  const child = spawn(process.execPath, ["build/cli.js", "worker", "--queue", url, ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  await printed(child.stderr, "taking jobs");
  return child;
}

export async function stop(child: ChildProcess, signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
  if (child.kill(signal)) await once(child, "exit");
}

function printed(stream: Readable, words: string): Promise<void> {
  let text = "";
  return new Promise((resolve, reject) => {
    stream.on("data", (chunk) => (text += chunk).includes(words) && resolve());
    stream.on("end", () => reject(new Error(`it ended without printing "${words}":\n${text}`)));
  });
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}
