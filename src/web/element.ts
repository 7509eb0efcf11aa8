// <soundly-check>: checks a model and shows the result, in a page with no framework or build step.
import { InputError, messageOf } from "../base/errors.js";
import type { Report } from "../base/report.js";
import { runTask } from "../entries/browser/workers.js";
import type { Input } from "../languages/input.js";
import type { Options } from "../languages/options.js";
import { reportHtml, reportStyles } from "../report/html/report.js";
import { arranged } from "./view/arranged.js";
import { adoptStyles, fill } from "./view/dom.js";
import { Pictures } from "./view/pictures.js";
import { Player } from "./view/player.js";
import { ProgressBar } from "./view/progress.js";

const HOST_STYLES = ":host { display: block } :host([hidden]) { display: none }";

export class SoundlyCheck extends HTMLElement {
  static readonly observedAttributes = ["src", "name", "properties", "timeout"];

  /** The latest Report. The event "report" carries it too. */
  report?: Report;
  #model?: Input | Blob;
  #options: Options = {};
  #run = new AbortController();
  #scheduled = false;
  readonly #view = document.createElement("div");
  readonly #player = new Player(this.#view, new Pictures(this.#view));
  readonly #progress = new ProgressBar(() => this.#run.abort());

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    adoptStyles(root, reportStyles + HOST_STYLES);
    root.append(this.#progress.element, this.#view);
  }

  /** The model as text, bytes or a File. It takes the place of `src`. */
  get model(): Input | Blob | undefined {
    return this.#model;
  }

  set model(model: Input | Blob | undefined) {
    this.#model = model;
    this.#schedule();
  }

  /** Further options of `check`. */
  get options(): Options {
    return this.#options;
  }

  set options(options: Options) {
    this.#options = options;
    this.#schedule();
  }

  connectedCallback(): void {
    // A value that was assigned before the element was defined hides its setter.
    for (const name of ["model", "options"] as const) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) this[name] = early.value;
    }
    this.#schedule();
  }

  disconnectedCallback(): void {
    this.#run.abort();
  }

  attributeChangedCallback(): void {
    this.#schedule();
  }

  /** Changes that are made together lead to one check. */
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setTimeout(() => {
      this.#scheduled = false;
      if (this.isConnected) void this.#refresh();
    });
  }

  async #refresh(): Promise<void> {
    this.#run.abort();
    const run = (this.#run = new AbortController());
    this.#progress.start("checking");
    const report = await this.#check(run.signal).catch((failure: unknown): Report => ({
      file: this.#name,
      results: [],
      warnings: [],
      error: { message: messageOf(failure) },
    }));
    if (run !== this.#run) return;
    this.#progress.end();
    this.report = report;
    if (!report) return this.#view.replaceChildren();
    fill(this.#view, reportHtml(report));
    this.#player.restart();
    this.dispatchEvent(new CustomEvent("report", { detail: report, bubbles: true }));
  }

  async #check(signal: AbortSignal): Promise<Report | undefined> {
    const model =
      this.#model ?? (await this.#fetchModel(signal)) ?? this.querySelector("script")?.textContent?.trimStart();
    if (model === undefined) return undefined;
    const bare = typeof model === "string" || ArrayBuffer.isView(model);
    const report = await runTask("check", [bare ? { name: this.#name, content: model } : model], {
      properties: this.getAttribute("properties") ?? undefined,
      timeout: this.hasAttribute("timeout") ? Number(this.getAttribute("timeout")) : undefined,
      draw: true,
      onProgress: this.#progress.update,
      ...this.#options,
      signal,
    });
    return arranged(report, signal.aborted ? undefined : signal);
  }

  async #fetchModel(signal: AbortSignal): Promise<File | undefined> {
    const source = this.getAttribute("src");
    if (source === null) return undefined;
    const response = await fetch(source, { signal });
    if (!response.ok) throw new InputError(`cannot load ${source} (status ${response.status})`);
    return new File([await response.blob()], this.#name);
  }

  get #name(): string {
    return (
      this.getAttribute("name") ??
      this.getAttribute("src")
        ?.replace(/[?#].*/, "")
        .replace(/.*\//, "") ??
      "model"
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "soundly-check": SoundlyCheck;
  }
  interface HTMLElementEventMap {
    report: CustomEvent<Report>;
  }
}

if (!customElements.get("soundly-check")) customElements.define("soundly-check", SoundlyCheck);
