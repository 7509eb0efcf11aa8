import { messageOf } from "../../base/errors.js";
import type { Report } from "../../base/report.js";
import { figuresHtml } from "../../report/html/figures.js";
import { tallyHtml, verdictsHtml } from "../../report/html/verdicts.js";
import { markup } from "../../report/markup.js";
import { arranged } from "../view/arranged.js";
import { byId, fill } from "../view/dom.js";
import { Pictures } from "../view/pictures.js";
import { onRepair, Player } from "../view/player.js";
import { ProgressBar } from "../view/progress.js";
import { answersFor } from "./answers.js";
import type { Answer, OpenDocument } from "./documents.js";
import { offerDownloads } from "./downloads.js";
import { Question } from "./question.js";
import { takesPartner } from "./tasks.js";

/** The screen for one document: the question, the verdicts and the pictures. */
export class Bench {
  document?: OpenDocument;
  private run = new AbortController();
  private readonly question = new Question(() => void this.ask());
  private readonly progress = new ProgressBar(() => this.run.abort());
  private readonly pictures = new Pictures(byId("figures"));
  private readonly player = new Player(byId("bench"), {
    show: (scene) => {
      this.pictures.show(scene);
      this.document?.editor?.stage.show(scene);
    },
  });

  constructor() {
    byId("words").before(this.progress.element);
    onRepair(byId("words"), (edits) => this.document?.editor?.repairs.apply(edits));
  }

  show(document: OpenDocument, documents: OpenDocument[]): void {
    this.document = document;
    byId("name").textContent = document.file.name;
    for (const id of ["tally", "words", "figures"]) byId(id).replaceChildren();
    this.placeEditor(document);
    this.question.show(document, documents);
    // The second file may have been edited or replaced meanwhile.
    if (takesPartner(document.task)) document.answer = undefined;
    void this.present(document);
  }

  private ask(): Promise<void> {
    this.document!.answer = undefined;
    return this.present(this.document!);
  }

  /** Shows answers as they come, until the user asks for something else. */
  private async present(document: OpenDocument): Promise<void> {
    this.run.abort();
    const run = (this.run = new AbortController());
    const { signal } = run;
    this.setBusy(true);
    this.progress.start("working");
    try {
      const onProgress: ProgressBar["update"] = (progress) => run === this.run && this.progress.update(progress);
      for await (const answer of document.answer ? [document.answer] : answersFor(document, { signal, onProgress })) {
        if (run !== this.run) return;
        await this.openEditor(document, answer.report);
        if (run !== this.run) return;
        this.showWords(document, answer);
        this.progress.set("drawing");
        const report = await arranged(withoutDiagram(answer.report, document), signal.aborted ? undefined : signal);
        if (run !== this.run) return;
        fill(byId("figures"), figuresHtml(report));
        this.player.repaint();
      }
    } catch (failure) {
      if (run === this.run) this.complain(document, failure);
    }
    if (run === this.run) this.progress.end();
  }

  private showWords(document: OpenDocument, answer: Answer): void {
    const { report } = answer;
    document.answer = answer;
    const against = takesPartner(document.task) && document.partner?.file.name;
    fill(
      byId("tally"),
      markup`${against && markup`<span class="aside">against ${against}</span>`}${tallyHtml(report)}`,
    );
    fill(
      byId("words"),
      verdictsHtml(report, { canApply: (edits) => document.editor?.repairs.canApply(edits) ?? false }),
    );
    byId("figures").replaceChildren();
    this.question.showFaults(report);
    offerDownloads(document, answer, (failure) => this.complain(document, failure));
    this.setBusy(false);
    this.player.restart();
  }

  private complain(document: OpenDocument, failure: unknown): void {
    const error = { message: messageOf(failure) };
    this.showWords(document, { report: { file: document.file.name, results: [], warnings: [], error } });
    document.answer = undefined;
  }

  /** What is shown while busy answers an earlier question, so it can be neither applied nor downloaded. */
  private setBusy(busy: boolean): void {
    byId("words").inert = busy;
    byId("bench").ariaBusy = String(busy);
    byId<HTMLButtonElement>("download").disabled = busy;
  }

  private async openEditor(document: OpenDocument, { figures = [] }: Report): Promise<void> {
    const diagram = figures.find((figure) => figure.kind === "listing" && figure.notation === "bpmn");
    if (document.notation !== "bpmn" || document.editor !== undefined || diagram?.kind !== "listing") return;
    const { Editor } = await import("./editor.js");
    if (document !== this.document || document.editor !== undefined) return;
    const editor = (document.editor = new Editor(() => void this.takeEdit(document)));
    this.placeEditor(document);
    if (await editor.open(diagram.text)) return;
    document.editor = null;
    if (document === this.document) this.placeEditor(document);
  }

  private async takeEdit(document: OpenDocument): Promise<void> {
    this.run.abort();
    this.run = new AbortController();
    this.setBusy(true);
    document.file = new File([await document.editor!.xml()], document.file.name);
    await this.ask();
  }

  private placeEditor({ editor }: OpenDocument): void {
    byId("editor").replaceChildren(...(editor ? [editor.element] : []));
    byId("editor").hidden = !editor;
  }
}

/** An editor takes the place of the diagram's pictures. */
function withoutDiagram(report: Report, { editor }: OpenDocument): Report {
  if (!editor) return report;
  const figures = report.figures?.filter(
    (figure) => figure.kind !== "graph" || !figure.nodes.some(({ symbol }) => symbol),
  );
  return { ...report, figures };
}
