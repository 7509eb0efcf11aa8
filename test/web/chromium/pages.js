import { expect, onTestFinished } from "vitest";
import { launchChromium } from "../../../bench/browser/chromium.js";
import { startSite } from "../../../bench/browser/site.js";

const PATIENCE_MILLISECONDS = 30_000;

let browser;

export async function closeBrowser() {
  await (await browser)?.close();
}

/** Opens a page, which fails its test if it throws, breaks its security policy or asks another origin for anything. */
export async function visit(url, options = {}) {
  const page = await (
    await (browser ??= launchChromium())
  ).newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy|<\w+> attribute/.test(message.text()) && complaints.push(message.text()),
  );
  page.on(
    "request",
    (request) => new URL(request.url()).origin === new URL(url).origin || complaints.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Hosts pages for the length of a test, and opens the one at `path`. */
export async function host(pages, { headers, folders, path = "", ...options } = {}) {
  const site = await startSite(pages, headers, folders);
  onTestFinished(site.close);
  return { site, page: await visit(site.url + path, options) };
}

/** The workbench, from a static host and in a folder. */
export async function openWorkbench(options) {
  return (await host({}, { path: "soundly/", ...options })).page;
}

export const upload = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });

/** Polls until the text of all that a selector finds meets an expectation. */
export const texts = (page, selector) =>
  expect.poll(async () => (await page.locator(selector).allTextContents()).map((text) => text.trim()), {
    timeout: PATIENCE_MILLISECONDS,
  });

/** The verdict or value that a page shows for a property. */
export const answerTo = (page, property) => texts(page, `.results tr:has(th:text-is(${JSON.stringify(property)})) td`);

/** The values of an attribute on all that a selector finds, once there is one. */
export async function attributes(page, selector, name) {
  await page.locator(selector).first().waitFor({ state: "attached" });
  return page.locator(selector).evaluateAll((all, key) => all.map((each) => each.getAttribute(key)), name);
}
