import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { soundly } from "../support/product.js";

let server;
let url;

beforeAll(async () => {
  server = spawn(process.execPath, ["build/cli.js", "ui", "--port", "0"]);
  url = new URL(/http:\S+/.exec(await once(server.stdout, "data"))[0]);
});
afterAll(() => server.kill());

/** Sends a path as it is, where fetch would tidy it first. */
async function ask(path, method = "GET") {
  const [response] = await once(request({ host: url.hostname, port: url.port, path, method }).end(), "response");
  return response.resume();
}

test("serves the workbench on loopback, under a strict policy", async () => {
  expect(url.hostname).toBe("127.0.0.1");
  const { statusCode, headers } = await ask("/");
  expect(statusCode).toBe(200);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'self'; script-src 'self' 'wasm-unsafe-eval'/);
  expect((await ask("/highs.wasm?no-inline", "HEAD")).headers["content-type"]).toBe("application/wasm");
});

test.each([
  "/../cli.js",
  "/%2e%2e/cli.js",
  "/..%2f..%2fpackage.json",
  "/..\\cli.js",
  "//index.html",
  "/examples",
  "/%",
  "/%00",
])("hands out nothing for %s", async (path) => expect((await ask(path)).statusCode).toBe(404));

test("accepts no uploads", async () => expect((await ask("/", "POST")).statusCode).toBe(405));

test("says when its port is taken or makes no sense", () => {
  expect(soundly("ui", "--port", url.port)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("it is in use"),
  });
  expect(soundly("ui", "--port", "70000")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--port must be"),
  });
});
