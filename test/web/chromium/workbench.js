import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { blocksDiagram, switchesNet } from "../../../bench/browser/inputs.js";
import { check } from "../../../build/node.js";
import { escapeXml } from "../../../src/languages/xml/escape.js";
import { answers } from "../../support/product.js";
import { answerTo, attributes, host, openWorkbench, texts, upload } from "./pages.js";

const MARKUP = `"'><img src=x onerror=alert(1)></title></svg></script><b id="injected">`;
const deadlocking = (name) =>
  blocksDiagram(1, name).replace('parallelGateway id="split0"', 'exclusiveGateway id="split0"');

async function download(page, label) {
  await page.getByRole("button", { name: "Download" }).click();
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: label }).click()]);
  return readFileSync(await file.path(), "utf8");
}

test("shows a picked file's name, verdicts and picture, and plays its run by keyboard", async () => {
  const page = await openWorkbench({ viewport: { width: 380, height: 700 }, colorScheme: "dark" });
  await page.setInputFiles("input[type=file]", "examples/claim.yawl");
  await texts(page, "#name").toEqual(["claim.yawl"]);
  await answerTo(page, "sound").toEqual(["violated"]);
  const { witness, elements } = (await check(readFileSync("examples/claim.yawl"))).results[0].findings[0];
  expect((await attributes(page, ".at-fault", "data-id")).sort()).toEqual([...elements].sort());

  await page.focus(".step[aria-current]");
  await page.keyboard.press("Home");
  for (const { element, tokens } of witness.steps) {
    await page.keyboard.press("ArrowDown");
    expect(await attributes(page, ".graph .active", "data-id")).toEqual([element]);
    expect(await page.locator(".marks .token").count()).toBe(Object.keys(tokens).length);
  }
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(380);
});

test("marks an error in the box for properties, and answers the others", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", upload("switches.pnml", switchesNet(2)));
  await page.fill("#properties", "E<> on0 + on1 = 2\nA[] on0 <= ) 1");
  await page.keyboard.press("Control+Enter");
  await answerTo(page, "E<> on0 + on1 = 2").toEqual(["holds"]);
  await texts(page, "#underlay mark").toEqual([") 1"]);
  await texts(page, "#faults li").toEqual([expect.stringMatching(/^Line 2: expected/)]);
});

test("takes files of properties in any encoding, the contest's too, and keeps them for a new version", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", ["examples/loan.pnml", "examples/loan-formulas.xml"]);
  await answerTo(page, "can-be-granted").toEqual(["holds"]);

  const properties = upload("switches.props", Buffer.from("\ufeffE<> on0 + on1 + on2 = 3\r\n", "utf16le"));
  await page.setInputFiles("#files", [upload("switches.pnml", switchesNet(2)), properties]);
  await texts(page, "#tally").toEqual(["refused"]);
  await page.setInputFiles("#files", upload("switches.pnml", switchesNet(3)));
  await answerTo(page, "E<> on0 + on1 + on2 = 3").toEqual(["holds"]);
});

test("unfolds the option that a message asks for, also when it belongs to the second file", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", ["examples/loans.csv", "examples/simulators/counter.sm"]);
  await texts(page, "#words [role=alert]").toEqual([expect.stringContaining("--const arrival")]);
  await page.getByLabel("--const").fill("arrival=0.3");
  await page.keyboard.press("Enter");
  await answerTo(page, "same-behaviour").toEqual(["violated"]);
});

test("keeps a whole diagram in view when the window narrows", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", "examples/shipping.bpmn");
  await page.locator(".soundly-fault").first().waitFor();
  await page.setViewportSize({ width: 380, height: 700 });
  const rightEdge = () => page.locator(".viewport").evaluate((diagram) => diagram.getBoundingClientRect().right);
  await expect.poll(rightEdge, { timeout: 10_000 }).toBeLessThan(380);
});

test("stops a long search, and says where a dropped file is broken", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", upload("large.pnml", switchesNet(40)));
  await page.fill("#properties", `A[] ${Array.from({ length: 40 }, (_, index) => `on${index}`).join(" * ")} != 7`);
  await page.keyboard.press("Control+Enter");
  await page.getByRole("button", { name: "Stop" }).click();
  await texts(page, "#tally").toEqual(["unknown"]);

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["<pnml>\n<net>\n</pnml>"], "broken.pnml"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await texts(page, "#words [role=alert]").toEqual([expect.stringMatching(/^line 3/)]);
  await texts(page, "#documents button").toEqual(["large.pnml", "broken.pnml"]);
});

test("repairs a diagram in the editor, and hands out the repaired model", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", upload("order.bpmn", deadlocking()));
  expect(await attributes(page, ".soundly-fault", "data-element-id")).toContain("join0");
  const apply = page.getByRole("button", { name: /^Apply/ }).first();
  await apply.waitFor();
  expect(answers(await check(await download(page, "Repaired model"))).sound).toBe("holds");

  await apply.click();
  await answerTo(page, "sound").toEqual(["holds"]);
  expect(answers(await check(await download(page, "Diagram as edited"))).sound).toBe("holds");
  expect(await download(page, "Report as SVG")).toMatch(/<svg.*holds.*data-id="join0"/s);
  await page.getByRole("button", { name: "Undo" }).click();
  await answerTo(page, "sound").toEqual(["violated"]);
});

test("names full of markup stay text, on the page and in the report that it hands out", async () => {
  const expectText = async (page) => {
    await texts(page, ".message").toContainEqual(expect.stringContaining(MARKUP));
    await page.locator(".at-fault, .soundly-fault").first().waitFor();
    expect(await page.locator("#injected, img[src=x]").count()).toBe(0);
  };
  const page = await openWorkbench();
  await page.setInputFiles(
    "#files",
    upload(
      "<img src=x>.bpmn",
      deadlocking(() => escapeXml(MARKUP)),
    ),
  );
  await expectText(page);
  await texts(page, "#name").toEqual(["<img src=x>.bpmn"]);

  const { page: report, site } = await host({ "/index.html": await download(page, "Report as HTML") }, { headers: {} });
  await expectText(report);
  await texts(report, "[data-id=join0] title").toEqual([MARKUP]);
  await report.getByRole("button", { name: "To the start" }).click();
  await texts(report, ".exhibit[open] output").toEqual([expect.stringMatching(/^step 0 of/)]);
  expect([...site.served.keys()]).toEqual(["/index.html"]);
});
