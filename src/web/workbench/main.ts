// The workbench: gets files from the user, and switches between them and the first screen.
import { messageOf } from "../../base/errors.js";
import { markup } from "../../report/markup.js";
import { byId, delegate, fill } from "../view/dom.js";
import { Bench } from "./bench.js";
import { keepQuestion, type OpenDocument, openTogether } from "./documents.js";
import { type Example, examples } from "./examples.js";
import { takesProperties, TASKS } from "./tasks.js";

const bench = new Bench();
const picker = byId<HTMLInputElement>("files");
let documents: OpenDocument[] = [];

/** Shows a document, or the first screen. */
function show(shown?: OpenDocument): void {
  byId("welcome").hidden = Boolean(shown);
  for (const id of ["bench", "open", "download"]) byId(id).hidden = !shown;
  document.title = shown ? `${shown.file.name} · soundly` : "soundly";
  const tabs = documents.map(
    (each, index) =>
      markup`<button type="button" data-index="${index}" ${each === shown && markup`aria-current="page"`}>${each.file.name}</button>`,
  );
  fill(byId("documents"), markup`${(documents.length > 1 || !shown) && tabs}`);
  if (!shown) return;
  byId("documents").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  bench.show(shown, documents);
  byId("name").focus();
}

/** A file that is opened again takes the place of its earlier version, unless that has been edited here. */
async function open(files: File[], example?: Example): Promise<void> {
  const { task, properties, options } = example ?? {};
  const { opened, texts } = await openTogether(files);
  if (!example) for (const each of opened) keepQuestion(each, documents);
  const first = opened[0] ?? bench.document;
  if (!first) throw new Error("A file of properties needs a model: open the two together.");
  if (texts.length > 0 || properties) {
    first.properties = properties ?? texts.join("\n");
    if (!takesProperties(first.task)) first.task = TASKS[first.kind].find(takesProperties) ?? first.task;
  }
  Object.assign(first, { answer: undefined }, task && { task }, options && { options: { ...options } });
  const names = new Set(opened.map(({ file }) => file.name));
  documents = [...documents.filter(({ file, editor }) => !names.has(file.name) || editor?.unsaved), ...opened];
  show(first);
}

async function openExample(example: Example): Promise<void> {
  const files = example.files.map(async (path) => {
    const response = await fetch(`examples/${path}`);
    if (!response.ok) throw new Error(`The example ${path} could not be loaded.`);
    return new File([await response.blob()], path.replace(/.*\//, ""));
  });
  await open(await Promise.all(files), example);
}

async function attempt(opening: Promise<void>): Promise<void> {
  byId("notice").hidden = true;
  try {
    await opening;
  } catch (failure) {
    Object.assign(byId("notice"), { hidden: false, textContent: messageOf(failure) });
    show();
  }
}

function acceptDrops(): void {
  const carriesFiles = (event: DragEvent): boolean => Boolean(event.dataTransfer?.types.includes("Files"));
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    void attempt(open([...event.dataTransfer!.files]));
  });
}

function openPicked(): void {
  const files = [...picker.files!];
  // Otherwise the same file could not be picked again after it has changed.
  picker.value = "";
  if (files.length > 0) void attempt(open(files));
}

const cards = examples.map(
  ({ kind, title, description }, index) =>
    markup`<li><button type="button" data-index="${index}"><span class="kind">${kind}</span><b>${title}</b><span class="aside">${description}</span></button></li>`,
);
fill(byId("examples"), markup`${cards}`);
delegate(
  byId("examples"),
  "click",
  "button",
  ({ dataset }) => void attempt(openExample(examples[Number(dataset.index)])),
);
delegate(byId("documents"), "click", "button", ({ dataset }) => show(documents[Number(dataset.index)]));
byId("home").onclick = () => show();
byId("open").onclick = () => picker.click();
picker.onchange = openPicked;
addEventListener("beforeunload", (event) => documents.some(({ editor }) => editor?.unsaved) && event.preventDefault());
acceptDrops();
// A file may have been picked before this script had loaded.
openPicked();
