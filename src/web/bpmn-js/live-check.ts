import type BaseViewer from "bpmn-js/lib/BaseViewer.js";
import type Canvas from "diagram-js/lib/core/Canvas.js";
import type EventBus from "diagram-js/lib/core/EventBus.js";
import { messageOf } from "../../base/errors.js";
import type { Repair, Report } from "../../base/report.js";
import type { Options } from "../../languages/options.js";
import { exhibitsOf } from "../../report/exhibits.js";
import type { DiagramStage } from "./diagram-stage.js";
import { Panel } from "./panel.js";
import type { Repairs } from "./repairs.js";
import { checkInTwoSteps } from "./two-steps.js";

/** The value of `soundly` among the modeller's options. Its other fields are options of `check`. */
export interface SoundlyConfig extends Options {
  /** False leaves only the marks and the event "soundly.checked". */
  panel?: boolean;
}

const FILE = "diagram.bpmn";
const DEFAULT_TIMEOUT_SECONDS = 10;

/** The service "soundly": checks the diagram after every import and edit. */
export class LiveCheck {
  static readonly $inject = ["config.soundly", "bpmnjs", "canvas", "eventBus", "soundlyStage", "soundlyRepairs"];
  /** The Report on the diagram as it is now, once there is one. */
  report?: Report;
  private readonly options: Options;
  private readonly panel?: Panel;
  private run = new AbortController();

  constructor(
    config: SoundlyConfig | undefined,
    private readonly modeller: BaseViewer,
    canvas: Canvas,
    private readonly eventBus: EventBus,
    private readonly stage: DiagramStage,
    private readonly repairs: Repairs,
  ) {
    const { panel = true, ...options } = config ?? {};
    this.options = { timeout: DEFAULT_TIMEOUT_SECONDS, ...options };
    if (panel) this.panel = new Panel(canvas.getContainer(), stage, repairs, () => this.run.abort());
    eventBus.on("import.done", ({ error }: { error?: Error }) => void (error ?? this.refresh()));
    eventBus.on(
      "commandStack.changed",
      ({ trigger }: { trigger?: string }) => void (trigger === "clear" || this.refresh()),
    );
    eventBus.on(["diagram.clear", "diagram.destroy"], () => void this.expire());
  }

  /** Applies a repair of the current Report, as one step that can be undone. */
  applyRepair({ edits }: Repair): void {
    this.repairs.apply(edits);
  }

  private expire(): AbortController {
    this.run.abort();
    this.report = undefined;
    this.panel?.expire();
    this.panel?.progress.end();
    return (this.run = new AbortController());
  }

  private async refresh(): Promise<void> {
    const run = this.expire();
    // A burst of edits made by a script is checked once.
    await Promise.resolve();
    if (run !== this.run) return;
    this.panel?.progress.start("checking");
    try {
      const { xml } = await this.modeller.saveXML({ format: true });
      const options = { onProgress: this.panel?.progress.update, ...this.options, signal: run.signal };
      for await (const report of checkInTwoSteps({ name: FILE, content: xml }, options)) {
        if (run === this.run) this.show(report);
      }
    } catch (failure) {
      if (run === this.run)
        this.show({ file: FILE, results: [], warnings: [], error: { message: messageOf(failure) } });
    }
    if (run === this.run) this.panel?.progress.end();
  }

  private show(report: Report): void {
    this.report = report;
    if (this.panel) this.panel.show(report);
    else
      this.stage.show({
        faults: exhibitsOf(report).flatMap(({ severity, elements }) => (severity === "error" ? elements : [])),
      });
    this.eventBus.fire("soundly.checked", { report });
  }
}
