import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { blocksDiagram } from "../../../bench/browser/inputs.js";
import { bytesOfSoundly } from "../../../bench/browser/site.js";
import { scratchFolder } from "../../support/product.js";
import { answerTo, host, texts, visit } from "./pages.js";

const MOST_BYTES = 150_000;
const ELEMENT = '<!doctype html><script type="module" src="/soundly/element.js"></script>';
const deadlocking = blocksDiagram(1).replace('parallelGateway id="split0"', 'exclusiveGateway id="split0"');

test.each(["README.md", "docs/browser.md"])("the example in %s runs as written", async (path) => {
  const [, example] = /```html\n(.*?)```/s.exec(readFileSync(path, "utf8"));
  const { page } = await host({ "/index.html": example }, { headers: {} });
  await answerTo(page, "sound").toEqual(["violated"]);
  await texts(page, "head > title").toEqual(["sound: violated"]);
});

test.each(["claim.yawl", "diagram.bpmn"])("a page that checks %s loads at most 150 kB", async (file) => {
  const pages = {
    "/index.html": `${ELEMENT}<soundly-check src="/${file}"></soundly-check>`,
    "/diagram.bpmn": deadlocking,
  };
  const { page, site } = await host(pages);
  await answerTo(page, "sound").toContain("violated");
  await page.locator(".at-fault").first().waitFor();
  expect(bytesOfSoundly(site)).toBeLessThan(MOST_BYTES);
});

test("the element takes text, follows its attributes, and names a file that is missing", async () => {
  const inline = `<soundly-check name="inline.bpmn"><script type="text/xml">\n${deadlocking}</script></soundly-check>`;
  const { page } = await host({ "/index.html": ELEMENT + inline });
  const element = page.locator("soundly-check");
  await answerTo(page, "sound").toEqual(["violated"]);
  await texts(page, "h2").toEqual(["inline.bpmn"]);

  await element.evaluate((each) => each.setAttribute("properties", "safe"));
  await texts(page, ".results th").toEqual(["safe"]);
  await element.evaluate((each) => each.setAttribute("src", "/missing.yawl"));
  await texts(page, "[role=alert]").toEqual(["cannot load /missing.yawl (status 404)"]);

  const report = await element.evaluate((each, model) => {
    each.model = model;
    return new Promise((resolve) => each.addEventListener("report", ({ detail }) => resolve(detail)));
  }, blocksDiagram(1));
  expect(report.results).toMatchObject([{ property: "safe", verdict: "holds" }]);
});

/** A Vite project that has the package installed, and no configuration. */
function viteProject() {
  const root = scratchFolder();
  for (const path of ["package.json", "build/web"])
    cpSync(path, join(root, "node_modules/soundly", path), { recursive: true });
  writeFileSync(
    join(root, "index.html"),
    '<soundly-check></soundly-check><script type="module" src="/main.js"></script>',
  );
  writeFileSync(
    join(root, "main.js"),
    `import { check } from "soundly";
     import "soundly/element";
     document.querySelector("soundly-check").model = ${JSON.stringify(deadlocking)};
     document.title = (await check(${JSON.stringify(blocksDiagram(1))})).results[0].verdict;`,
  );
  return { root, configFile: false, logLevel: "error" };
}

async function expectBothChecks(page) {
  await texts(page, "head > title").toEqual(["holds"]);
  await answerTo(page, "sound").toEqual(["violated"]);
}

test("a site built by Vite works under the strict policy", async () => {
  const project = viteProject();
  await (await import("vite")).build({ ...project, build: { minify: false, reportCompressedSize: false } });
  await expectBothChecks((await host({}, { folders: { "/": join(project.root, "dist") } })).page);
});

test("Vite's development server works", async () => {
  const server = await (
    await import("vite")
  ).createServer({ ...viteProject(), server: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  await expectBothChecks(await visit((await server.listen()).resolvedUrls.local[0]));
});
