import { expect, test } from "vitest";
import { examples } from "../../../src/web/workbench/examples.js";
import { answerTo, attributes, openWorkbench, texts, upload } from "./pages.js";

const csv = (name, traces) => {
  const rows = traces.flatMap((trace, index) =>
    [...trace].map((activity, day) => `${index},${activity},2024-01-1${day}`),
  );
  return upload(name, ["case,activity,timestamp", ...rows].join("\n"));
};
const log = csv("log.csv", ["abc", "abc", "ac"]);

async function ask(page, task, properties) {
  await page.check(`#tasks [value=${task}]`);
  if (properties === undefined) return;
  await page.fill("#properties", properties);
  await page.keyboard.press("Control+Enter");
}

test("every example opens with an answer and a picture", async () => {
  const page = await openWorkbench();
  for (const { title, files } of examples) {
    await page.getByRole("button", { name: title }).click();
    await texts(page, "#name").toEqual([files[0].replace(/.*\//, "")]);
    await page.locator("#bench[aria-busy=false] :is(.sheet, .djs-container):visible").first().waitFor();
    expect(await page.locator("#bench :is([role=alert], .refused, .unknown)").allTextContents()).toEqual([]);
    await page.click("#home");
  }
});

test("YAWL keeps its own layout, and shows its cancellation regions", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", "examples/order.yawl");
  await texts(page, ".region title").toContain("cancelled by Withdraw order");
  expect(new Set(await attributes(page, ".node rect.outline", "width"))).toEqual(new Set(["32"]));
});

test("a timed run is a timeline, which follows the player", async () => {
  const page = await openWorkbench();
  const model = `system:kettle\nevent:e\nclock:1:x\nprocess:K\nlocation:K:cold{initial:}\nlocation:K:warm{}\nlocation:K:hot{labels:hot}
    edge:K:cold:warm:e{provided:x==2}\nedge:K:warm:hot:e{provided:x==7}`;
  await page.setInputFiles("#files", upload("kettle.tck", model));
  await ask(page, "check", "E<> hot");
  await texts(page, ".moment .note").toEqual(["2", "7"]);
  await page.getByRole("button", { name: "Step back" }).click();
  await texts(page, ".moment.active .note").toEqual(["2"]);
});

test("estimates and sweeps are plots with intervals", async () => {
  const page = await openWorkbench();
  const coin = "dtmc const double p; module coin s:[0..2]; [] s=0 -> p:(s'=1) + 1-p:(s'=2); [] s>0 -> true; endmodule";
  await page.setInputFiles("#files", [upload("coin.pm", coin), upload("coin.pctl", "P=? [ F<=1 s=1 ]")]);
  await page.click("#options summary");
  await page.selectOption("[name=engine]", "sample");
  for (const [constants, intervals] of [
    ["p=0.5", 1],
    ["p=0.2:0.2:0.8", 4],
  ]) {
    await page.fill("[name=const]", constants);
    await page.keyboard.press("Enter");
    await texts(page, ".plot .whisker").toHaveLength(intervals);
  }
});

test("a small chain is drawn, and a large one shows its probabilities as bars", async () => {
  const page = await openWorkbench();
  const walk = (end) =>
    `dtmc module m s:[0..${end}]; [] s<${end} -> 0.25:(s'=s+1) + 0.75:true; endmodule label "far" = s=${end};`;
  await page.setInputFiles("#files", upload("short.pm", walk(2)));
  await texts(page, ".node text").toEqual(["s=0", "s=1", "s=2", "far"]);
  await texts(page, ".graph .sheet").toEqual([expect.stringContaining("0.25")]);
  await page.setInputFiles("#files", upload("long.pm", walk(100)));
  await texts(page, ".plot .bar").toHaveLength(2);
});

test("a graph that is too large for its sheet opens on its first node", async () => {
  const page = await openWorkbench();
  const fan = "dtmc module m s:[0..50]; [] s<50 -> 0.9:(s'=s+1) + 0.1:(s'=50); endmodule";
  await page.setInputFiles("#files", upload("fan.pm", fan));
  const node = await page.locator('.node[data-id="0"]').boundingBox();
  const sheet = await page.locator(".graph .sheet").boundingBox();
  expect(node.x).toBeGreaterThanOrEqual(sheet.x);
  expect(node.x + node.width).toBeLessThanOrEqual(sheet.x + sheet.width);
});

test("a log is shown as a mined model with frequencies, and compared in a heat map", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", log);
  await texts(page, ".node title").toEqual(expect.arrayContaining(["a: 3 events", "b: 2 events"]));
  await ask(page, "compare", 'P=? [ F "b" ]');
  await texts(page, "figure:has(.heat-map) figcaption").toContainEqual(expect.stringContaining('P=? [ F "b" ]'));
  await texts(page, ".heat-map [class*=shade-]").toContainEqual(expect.stringMatching(/^0\.6[67]/));
});

test("a log with a model shows the deviations on the model", async () => {
  const page = await openWorkbench();
  const steps = [..."abc"].map(
    (name, index) => `<place id="p${index + 1}"/><transition id="${name}"><name><text>${name}</text></name></transition>
      <arc id="in${name}" source="p${index}" target="${name}"/><arc id="out${name}" source="${name}" target="p${index + 1}"/>`,
  );
  await page.setInputFiles("#files", [
    upload("net.pnml", `<pnml><net id="n"><place id="p0"/>${steps.join("")}</net></pnml>`),
    log,
  ]);
  await answerTo(page, "cost").toEqual(["1"]);
  await texts(page, "#tally .verdict").toEqual(["1 of 3 cases deviates"]);
  await texts(page, ".node.fault text").toEqual(["b", "2 matched", "1 model only"]);
});

test("two logs show their differences by line style as well as by colour", async () => {
  const page = await openWorkbench();
  await page.setInputFiles("#files", [log, csv("later.csv", ["abc", "abdc"])]);
  await answerTo(page, "same-behaviour").toEqual(["violated"]);
  const dashes = (selector) =>
    page
      .locator(`.sheet ${selector} .line`)
      .first()
      .evaluate((line) => getComputedStyle(line).strokeDasharray);
  const styles = [await dashes(".removed"), await dashes(".added"), await dashes(".edge:not(.removed, .added)")];
  expect(new Set(styles).size).toBe(3);
});
