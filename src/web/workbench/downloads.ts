import type { Report } from "../../base/report.js";
import { runTask, withWorker } from "../../entries/browser/workers.js";
import { byId } from "../view/dom.js";
import type { Answer, OpenDocument } from "./documents.js";

const MILLISECONDS_TO_SAVE = 60_000;

/** Fills the menu of downloads. */
export function offerDownloads(
  { file, editor }: OpenDocument,
  { report, repaired, mined }: Answer,
  complain: (failure: unknown) => void,
): void {
  const [, stem, extension = ""] = /^(.*?)(\.[^.]*)?(?:\.gz)?$/is.exec(file.name)!;
  const offer = (label: string, name: string, make: () => Promise<string | undefined> | string): HTMLElement => {
    const onclick = async (): Promise<void> => {
      byId("downloads").hidePopover();
      try {
        save(name, (await make())!);
      } catch (failure) {
        complain(failure);
      }
    };
    return Object.assign(document.createElement("button"), { type: "button", textContent: label, onclick });
  };
  const withPictures = async (): Promise<Report> => {
    const { figures = [] } = report;
    if (!editor || figures.some(({ kind }) => kind === "listing")) return report;
    const { figures: diagram = [] } = await runTask("info", [file], { draw: true });
    return { ...report, figures: [...diagram, ...figures] };
  };
  const page = async (): Promise<string | undefined> => {
    const script = await (await fetch("report-script.js")).text();
    const drawn = await withPictures();
    return withWorker((service) => service.htmlFile(drawn, script));
  };
  const picture = async (): Promise<string | undefined> => {
    const drawn = await withPictures();
    return withWorker((service) => service.svgFile(drawn));
  };
  const offers = [
    offer("Report as HTML", `${stem}.report.html`, page),
    offer("Report as SVG", `${stem}.report.svg`, picture),
    offer("Report as JSON", `${stem}.report.json`, () => `${JSON.stringify(report)}\n`),
    repaired && offer("Repaired model", `${stem}.repaired${extension}`, () => repaired),
    mined && offer("Mined model as PNML", `${stem}.pnml`, () => mined),
    editor && offer("Diagram as edited", `${stem}.edited${extension}`, () => editor.export()),
  ];
  byId("downloads").replaceChildren(...offers.filter((each) => each instanceof HTMLElement));
}

function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_SAVE);
}
