import { expect, test } from "vitest";
import { blocksDiagram } from "../../../bench/browser/inputs.js";
import { bytesOfSoundly, MODELLER_PAGE } from "../../../bench/browser/site.js";
import { answerTo, attributes, host, texts } from "./pages.js";

async function modellerWith(xml, config) {
  const { page, site } = await host(MODELLER_PAGE);
  await page.evaluate(
    ([diagram, given]) => {
      window.startModeller(given);
      return Promise.all([window.nextReport(), window.modeller.importXML(diagram)]);
    },
    [xml, config],
  );
  return { page, site };
}

const savedXml = (page) => page.evaluate(async () => (await window.modeller.saveXML({ format: true })).xml);
/** The tags that have ids, sorted. After any edit and its undo, bpmn-js has reordered them and spelt out labels' places. */
const savedTags = async (page) => (await savedXml(page)).match(/<[\w:]+ id=[^>]*?(?= ?\/?>)/g).sort();
const tokens = (page) => attributes(page, ".soundly-marks .token circle", "cx");

test("marks a fault as it is drawn, plays its run, repairs it and undoes the repair", async () => {
  const { page, site } = await modellerWith(blocksDiagram(1));
  await answerTo(page, "sound").toEqual(["holds"]);

  await page.click(".djs-shape[data-element-id=split0]");
  await page.click(".djs-context-pad [data-action=replace]");
  await page.click(".djs-popup [data-id=replace-with-exclusive-gateway]");
  await answerTo(page, "sound").toEqual(["violated"]);
  expect(await attributes(page, ".soundly-fault", "data-element-id")).toEqual(
    expect.arrayContaining(["split0", "join0"]),
  );
  const apply = page.getByRole("button", { name: /^Apply/ }).first();
  await apply.waitFor();
  const faulty = await savedTags(page);

  const [stuckAt] = await tokens(page);
  await page.getByRole("button", { name: "To the start" }).click();
  await page.getByRole("button", { name: "Step forward" }).click();
  await texts(page, ".exhibit[open] output").toEqual([expect.stringMatching(/^step 1 of/)]);
  expect(Number((await tokens(page))[0])).toBeLessThan(Number(stuckAt));

  await apply.click();
  await answerTo(page, "sound").toEqual(["holds"]);
  expect(await page.locator(".soundly-fault, .soundly-marks .token").count()).toBe(0);

  await page.keyboard.press("Control+z");
  await answerTo(page, "sound").toEqual(["violated"]);
  expect(await savedTags(page)).toEqual(faulty);
  expect(bytesOfSoundly(site)).toBeLessThan(150_000);

  const [panel, watermark] = await Promise.all(
    [".soundly-panel", ".bjs-powered-by"].map((each) => page.locator(each).boundingBox()),
  );
  expect(panel.y + panel.height).toBeLessThan(watermark.y);
});

test("applies every kind of edit, and one undo takes them all back", async () => {
  const { page } = await modellerWith(blocksDiagram(1), { panel: false });
  const before = await savedTags(page);
  const edits = [
    { kind: "change-gateway", element: "split0", to: "exclusive" },
    { kind: "add-node", element: "wait", node: "timer", beside: "lower0", at: { x: 540, y: 360 } },
    { kind: "add-node", element: "stop", node: "end", beside: "wait" },
    { kind: "reconnect", element: "lower0-join0", source: "lower0", target: "wait" },
    { kind: "add-flow", element: "last", source: "wait", target: "stop" },
    { kind: "add-node", element: "late", node: "timer", beside: "lower0", attached: true },
    { kind: "add-flow", element: "escape", source: "late", target: "stop" },
    { kind: "remove-flow", element: "upper0-join0" },
    { kind: "add-flow", element: "again", source: "upper0", target: "join0" },
  ];
  const report = await page.evaluate((given) => {
    window.modeller.get("soundly").applyRepair({ edits: given });
    return window.nextReport();
  }, edits);
  expect(report.results[0]).toMatchObject({ property: "sound", verdict: "holds" });
  const repaired = await savedXml(page);
  expect(repaired).toContain('<exclusiveGateway id="split0" name="split0"');
  expect(repaired).toContain('id="lower0-join0" sourceRef="lower0" targetRef="wait"');
  expect(repaired).toContain('id="last" sourceRef="wait" targetRef="stop"');
  expect(repaired).toContain('<boundaryEvent id="late" attachedToRef="lower0"');
  expect(repaired).toContain("<timerEventDefinition");
  expect(repaired).not.toContain("upper0-join0");

  await page.evaluate(() => window.modeller.get("commandStack").undo());
  expect(await savedTags(page)).toEqual(before);
  expect(await page.locator(".soundly-panel").count()).toBe(0);
});
