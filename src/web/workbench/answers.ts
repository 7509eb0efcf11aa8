import type { Options } from "../../languages/options.js";
import { runTask } from "../../entries/browser/workers.js";
import { checkInTwoSteps } from "../bpmn-js/two-steps.js";
import type { Answer, OpenDocument } from "./documents.js";
import { optionsOf } from "./option-fields.js";
import { takesPartner, takesProperties } from "./tasks.js";

/** Does a document's task. A later answer improves on an earlier one. */
export async function* answersFor(
  document: OpenDocument,
  control: Pick<Options, "signal" | "onProgress">,
): AsyncIterable<Answer> {
  const { file, notation, task, partner, properties } = document;
  const written: Omit<Answer, "report"> = {};
  const options: Options = {
    ...optionsOf(document),
    ...control,
    // An editor shows the diagram already, and its user is waiting.
    draw: !document.editor,
    properties: takesProperties(task) && properties.trim() !== "" ? properties : undefined,
    repaired: (text) => (written.repaired = (written.repaired ?? "") + text),
    ...(task === "discover" && {
      to: "pnml",
      output: (text: string) => (written.mined = (written.mined ?? "") + text),
    }),
  };
  if (takesPartner(task) && !partner) {
    const message = `${task} needs a second file: open ${task === "align" ? "a model" : "another log, or a model,"} as well`;
    yield { report: { file: file.name, results: [], warnings: [], error: { message } } };
  } else if (task === "check" && notation === "bpmn") {
    for await (const report of checkInTwoSteps(file, options)) yield { report, ...written };
  } else {
    const report = await runTask(task, takesPartner(task) ? [file, partner!.file] : [file], options);
    yield { report, ...written };
  }
}
