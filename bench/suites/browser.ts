// The browser's targets: what a page loads, how soon an edit is answered, and how fast each function runs.
import type { Browser, Page } from "playwright-core";
import * as soundly from "soundly";
import { type Call, calls } from "../browser/calls.js";
import { browserPath, launchChromium, NO_BROWSER } from "../browser/chromium.js";
import { blocksDiagram, logOfSize } from "../browser/inputs.js";
import { bytesOfSoundly, LIBRARY_PAGE, MODELLER_PAGE, type Site, startSite } from "../browser/site.js";
import { type Row, type Suite, timed } from "../suite.js";

const MOST_KILOBYTES = 150;
const MOST_MILLISECONDS = 50;
const LEAST_SHARE_OF_NODE = 0.8;
const EDITS = 40;
/** A shorter call mostly measures the messages to and from the worker. */
const LEAST_SECONDS_FOR_SHARE = 0.1;

const suite: Suite = async function* () {
  if (!browserPath) return console.error(`Skipped: ${NO_BROWSER}.`);
  const browser = await launchChromium();
  try {
    yield await pageWeight(browser, "claim.yawl");
    yield await pageWeight(browser, "diagram.bpmn");
    yield await editToVerdict(browser, 11);
    yield await editToVerdict(browser, 25);
    yield await longestBlock(browser);
    for (const call of calls()) yield await besideNode(browser, call);
  } finally {
    await browser.close();
  }
};

export default suite;

async function onPage(
  browser: Browser,
  pages: Record<string, string>,
  measure: (page: Page, site: Site) => Promise<Row>,
): Promise<Row> {
  const [site, page] = await Promise.all([startSite(pages), browser.newPage()]);
  try {
    await page.goto(site.url);
    return await measure(page, site);
  } finally {
    await page.close();
    site.close();
  }
}

function pageWeight(browser: Browser, file: string): Promise<Row> {
  const pages = {
    "/index.html": `<script type="module" src="/soundly/element.js"></script><soundly-check src="/${file}"></soundly-check>`,
    "/diagram.bpmn": blocksDiagram(2).replace('parallelGateway id="split0"', 'exclusiveGateway id="split0"'),
  };
  return onPage(browser, pages, async (page, site) => {
    await page.locator(".at-fault").first().waitFor();
    const kilobytes = bytesOfSoundly(site) / 1000;
    return {
      name: `a page that checks and draws ${file}`,
      seconds: await page.evaluate(() => performance.now() / 1000),
      figures: `${kilobytes.toFixed(0)} kB gzipped`,
      target: { text: `at most ${MOST_KILOBYTES} kB`, met: kilobytes <= MOST_KILOBYTES },
    };
  });
}

/** Turns a gateway into the wrong kind and back. The time runs from before the edit until the marks are in the page. */
function editToVerdict(browser: Browser, blocks: number): Promise<Row> {
  return onPage(browser, MODELLER_PAGE, async (page) => {
    const times = await page.evaluate<number[]>(`(async () => {
      startModeller();
      await Promise.all([nextReport(), modeller.importXML(${JSON.stringify(blocksDiagram(blocks))})]);
      const times = [];
      for (let edit = 0; edit < ${EDITS}; edit++) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        const type = edit % 2 ? "bpmn:ParallelGateway" : "bpmn:ExclusiveGateway";
        const started = performance.now();
        modeller.get("bpmnReplace").replaceElement(modeller.get("elementRegistry").get("split5"), { type });
        const { results } = await nextReport();
        times.push(performance.now() - started);
        if (results[0].verdict !== (edit % 2 ? "holds" : "violated")) throw new Error("a wrong verdict");
      }
      return times.sort((left, right) => left - right);
    })()`);
    const median = times[EDITS / 2];
    return {
      name: `from an edit to the marked verdict, ${4 * blocks + 2} nodes and ${5 * blocks + 1} flows`,
      seconds: median / 1000,
      figures: `median of ${EDITS} edits; nine in ten within ${times[0.9 * EDITS - 1].toFixed(0)} ms`,
      target: { text: `under ${MOST_MILLISECONDS} ms`, met: median < MOST_MILLISECONDS },
    };
  });
}

function longestBlock(browser: Browser): Promise<Row> {
  return onPage(browser, { ...LIBRARY_PAGE, "/log.xes": logOfSize(100e6) }, async (page) => {
    const { seconds, longest } = await page.evaluate<{ seconds: number; longest: number }>(`(async () => {
      const file = new File([await (await fetch("/log.xes")).blob()], "log.xes");
      let [last, longest] = [performance.now(), 0];
      setInterval(() => ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]), 4);
      const { seconds, error } = await soundly.discover(file, { onProgress: ({ done }) => (document.title = done) });
      if (error) throw new Error(error.message);
      return { seconds, longest };
    })()`);
    return {
      name: "reading and mining a 100 MB log",
      seconds,
      figures: `the page's 4 ms timer waited at most ${longest.toFixed(0)} ms`,
      target: { text: `under ${MOST_MILLISECONDS} ms`, met: longest < MOST_MILLISECONDS },
    };
  });
}

/** The first call of a page also starts the worker and loads its code. */
function besideNode(browser: Browser, { task, about, inputs, options: given }: Call): Promise<Row> {
  const options = { ...given, threads: 1, seed: 1 };
  const sink = task === "convert" ? { output: () => undefined } : {};
  const name = `${task}: ${about}`;
  return onPage(browser, { ...LIBRARY_PAGE, "/inputs.json": JSON.stringify(inputs) }, async (page) => {
    const inNode = await timed(
      () => Reflect.apply(soundly[task], undefined, [...inputs, { ...options, ...sink }]) as Promise<soundly.Report>,
    );
    await page.evaluate(`(async () => {
      const inputs = await (await fetch("/inputs.json")).json();
      const options = { ...${JSON.stringify(options)}, ${task === "convert" ? "output() {}" : ""} };
      window.call = async () => {
        const { results, error } = await soundly.${task}(...inputs, options);
        return error?.message ?? JSON.stringify(results);
      };
    })()`);
    const first = await timed(() => page.evaluate<string>("call()"), 1);
    const { seconds, value } = await timed(() => page.evaluate<string>("call()"));
    if (value !== JSON.stringify(inNode.value.results)) throw new Error(`${name}: the answers differ: ${value}`);
    const share = inNode.seconds / seconds;
    const figures = `${first.seconds.toPrecision(3)} s the first time; ${inNode.seconds.toPrecision(3)} s in Node`;
    if (inNode.seconds < LEAST_SECONDS_FOR_SHARE) return { name, seconds, figures };
    return {
      name,
      seconds,
      figures: `${figures}, so ${Math.round(100 * share)}% of its speed`,
      target: { text: `at least ${100 * LEAST_SHARE_OF_NODE}%`, met: share >= LEAST_SHARE_OF_NODE },
    };
  });
}
