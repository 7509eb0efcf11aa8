// Holds the reduction rules to a plain judge. The tests run a share of it, and the benchmark the whole.
import fc from "fast-check";
import { yawlFile } from "../../bench/models/yawl.js";
import { resetRules, yawlRules } from "../../src/engines/nets/reduction/rules.js";
import { lowerWorkflow } from "../../src/languages/yawl/lower.js";
import { reduceBy } from "../../src/languages/yawl/reduce.js";
import { judge, replays } from "./judge.js";
import { workflowOf, workflows } from "./random-workflows.js";
import { atOnce } from "../support/passes.js";

export const RULE_NAMES = [...yawlRules(), ...resetRules()].map(({ name }) => name);

/** Whether a reduced model agrees with the original. It may lack some properties of the original, but gains none. */
export function agrees(original, reduced) {
  const same = ["sound", "completes", "noneDead"].every((part) => original[part] === reduced?.[part]);
  return same && ["safe", "proper", "ends", "neverStuck"].every((part) => original[part] || !reduced[part]);
}

/** Reduces random workflows in all three modes, until `count` of them have been judged. */
export function experiment(count, seed) {
  const tally = { sound: 0, unsafe: 0, tooLarge: 0, fired: new Map(RULE_NAMES.map((name) => [name, 0])), changed: [] };
  for (let judged = 0, batch = 0; judged < count; batch++) {
    for (const sketch of fc.sample(workflows, { seed: seed + batch, numRuns: Math.min(1000, count - judged) })) {
      const workflow = workflowOf(sketch);
      const model = lowerWorkflow(workflow);
      const original = judge(model);
      if (!original) {
        tally.tooLarge++;
        continue;
      }
      judged++;
      tally.sound += original.sound;
      tally.unsafe += !original.safe;
      const reductions = ["yawl", "reset", "both"].map((mode) => atOnce(reduceBy(mode, workflow, model)));
      if (!reductions.every((each) => each.model === model || agrees(original, judge(each.model))))
        tally.changed.push(sketch);
      for (const name of new Set(reductions.flatMap(({ rules }) => rules.map(({ rule }) => rule)))) {
        tally.fired.set(name, tally.fired.get(name) + 1);
      }
    }
  }
  return tally;
}

/** Puts random workflows to `check` with its default reductions. Gives those whose verdict or witness is wrong. */
export async function checkedWrongly(check, count, seed) {
  const tally = { witnesses: 0, wrong: [] };
  for (const sketch of fc.sample(workflows, { seed, numRuns: count })) {
    const model = lowerWorkflow(workflowOf(sketch));
    const expected = judge(model);
    if (!expected) continue;
    const { results } = await check(yawlFile(sketch), { property: ["sound"], repairs: false });
    const { verdict, findings = [] } = results[0] ?? {};
    const witnesses = findings.flatMap(({ witness }) => witness ?? []);
    tally.witnesses += witnesses.length;
    const isRight = verdict === (expected.sound ? "holds" : "violated");
    if (!isRight || !witnesses.every((witness) => replays(model.net, witness))) tally.wrong.push(sketch);
  }
  return tally;
}
