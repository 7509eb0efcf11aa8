// The tests in a real browser. They are gathered here so that they share one Chromium.
import { afterAll, describe, test } from "vitest";
import { browserPath, NO_BROWSER } from "../../bench/browser/chromium.js";
import { closeBrowser } from "./chromium/pages.js";

if (browserPath || process.env.SOUNDLY_REQUIRE_BROWSER) {
  afterAll(closeBrowser);
  describe("the library", () => import("./chromium/library.js"));
  describe("embedding", () => import("./chromium/embedding.js"));
  describe("the bpmn-js module", () => import("./chromium/modeller.js"));
  describe("the workbench", () => import("./chromium/workbench.js"));
  describe("the views", () => import("./chromium/views.js"));
} else {
  process.stderr.write(`The browser tests were skipped: ${NO_BROWSER}.\n`);
  test.skip(`the browser tests (${NO_BROWSER})`);
}
