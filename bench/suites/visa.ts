// Table 1 of Wynn et al. (2009) for our rebuilding of the visa application.
import { readFileSync } from "node:fs";
import { check, type Report } from "soundly";
import { Budget } from "../../src/base/budget.js";
import type { NetModel } from "../../src/engines/nets/model.js";
import type { ReductionMode } from "../../src/engines/nets/options.js";
import { lowerWorkflow } from "../../src/languages/yawl/lower.js";
import { parseYawl } from "../../src/languages/yawl/parse.js";
import { reduceBy } from "../../src/languages/yawl/reduce.js";
import type { YawlNet } from "../../src/languages/yawl/workflow.js";
import { type Suite, timed } from "../suite.js";

const FOUR_PROPERTIES = ["sound", "weakly-sound", "irreducible-cancellation", "immutable-or-joins"];

const suite: Suite = async function* () {
  const text = readFileSync("examples/visa/application.yawl", "utf8");
  const whole = await timed(() => check(text, { property: FOUR_PROPERTIES }), 5);
  yield {
    name: "all nets, four properties",
    seconds: whole.seconds,
    figures: verdictsOf(whole.value),
    target: { text: "under 0.3 s", met: whole.seconds < 0.3 },
  };
  for (const net of parseYawl(text).specifications[0].nets) {
    const others = new RegExp(`<decomposition id="(?!${net.id}")[^]*?</decomposition>`, "g");
    for (const reduce of ["none", "yawl", "reset", "both"] as const) {
      const { seconds, value } = await timed(() => check(text.replace(others, ""), { property: ["sound"], reduce }));
      const hasTarget = net.id === "Allocate_marks" && reduce === "none";
      yield {
        name: `${net.id}, --reduce ${reduce}`,
        seconds,
        figures: `${await sizesOf(net, reduce)}; ${verdictsOf(value)}`,
        target: hasTarget ? { text: "under 3 s", met: seconds < 3 } : undefined,
      };
    }
  }
};
export default suite;

function verdictsOf({ results }: Report): string {
  return [...new Set(results.map(({ verdict }) => verdict))].join(", ");
}

async function sizesOf(net: YawlNet, mode: ReductionMode): Promise<string> {
  const budget = new Budget({}, () => Promise.resolve());
  const { model, rules } = await budget.complete(reduceBy(mode, net, lowerWorkflow(net)));
  const removed = rules.reduce((sum, rule) => sum + rule.removed, 0);
  const inYawl = `${net.conditions.length + net.tasks.length - removed} YAWL elements, `;
  return `${mode === "none" || mode === "yawl" ? inYawl : ""}${resetElements(model)} reset-net elements`;
}

/** Counted as in the paper: a transition for each subset of an OR-split, and for each input of an OR-join. */
function resetElements({ net }: NetModel): number {
  const copies = net.transitions.map(
    ({ orJoin, orSplit }) => (orJoin?.length ?? 1) * (2 ** (orSplit?.length ?? 1) - 1),
  );
  return copies.reduce((sum, count) => sum + count, net.places.length);
}
