import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { structuredWorkflow } from "../../bench/models/yawl.js";
import { reduceNet } from "../../src/engines/nets/reduction/reduce-net.js";
import { resetRules, yawlRules } from "../../src/engines/nets/reduction/rules.js";
import { blocksOf } from "../../src/engines/nets/coverability/blocks.js";
import { check } from "../../src/entries/node.js";
import { plainModel } from "../../src/languages/nets/plain-model.js";
import { lowerWorkflow } from "../../src/languages/yawl/lower.js";
import { reduceBy, reduceWorkflow } from "../../src/languages/yawl/reduce.js";
import { agrees, checkedWrongly, experiment, RULE_NAMES } from "./experiment.js";
import { judge } from "./judge.js";
import { workflowOf, workflows } from "./random-workflows.js";
import { sketch } from "./sketch.js";
import { atOnce } from "../support/passes.js";

const only = (rules, names) => rules.filter(({ name }) => names.includes(name));

/** A sketch as a reset net, each task one transition. */
function atomic(tasks, final = true) {
  const { conditions: places, tasks: steps } = workflowOf(tasks);
  const arcs = (some) => some.map((place) => ({ place, weight: 1 }));
  const transitions = steps.map(({ id, inputs, outputs, cancelledConditions: reset }) => {
    return { id, name: id, consume: arcs(inputs), produce: arcs(outputs), reset };
  });
  const tokenOn = (marked) => places.map((_, place) => Number(place === marked));
  return plainModel({ places, transitions, initial: tokenOn(0) }, final ? [tokenOn(1)] : []);
}

function reducedBy(names, tasks) {
  if (only(resetRules(), names).length > 0) {
    const model = atomic(tasks);
    return { original: model, ...atOnce(reduceNet(model, only(resetRules(), names))) };
  }
  const workflow = workflowOf(tasks);
  const model = lowerWorkflow(workflow);
  return { original: model, ...atOnce(reduceWorkflow(workflow, model, () => only(yawlRules(), names))) };
}

const SERIES = ["A: i -> a,k", "B: a -> b", "K: k -> l,m", "J: b,l,m -> o"];
const SERIES_CANCELLED = ["A: i -> a,k", "B: a -> b", "K: k -> l,m ! a", "J: b,l,m -> o"];
const TWIN_PLACES = ["A: i -> a,b", "B: a,b -> o"];
const TWIN_PLACES_CANCELLED = ["A: i -> a,b,k", "K: k -> l ! a", "B: a,b,l -> o"];
const TWIN_TASKS = ["A: i -> a,b", "B: a,b -> o", "C: a,b -> o"];
const TWIN_TASKS_CANCELLING = ["A: i -> a,b,k", "B: a,b -> o ! k", "C: a,b -> o"];
const LOOP = ["A: i -> a", "L: a -> a", "B: a -> o"];
const LOOP_CANCELLING = ["A: i -> a,k", "L: a -> a ! k", "B: a,k -> o"];
const DIAMOND = ["A: i -> a", "B: a -> b", "C: a -> c", "D: b -> o", "E: c -> o"];

// For each rule: a net on which it alone removes so many elements, and one like it that it must leave.
const CASES = [
  ["FSP", SERIES, 2, SERIES_CANCELLED],
  ["FST", SERIES, 4, SERIES_CANCELLED],
  ["FPP", TWIN_PLACES, 1, TWIN_PLACES_CANCELLED],
  ["FPT", TWIN_TASKS, 1, TWIN_TASKS_CANCELLING],
  ["DEAR", ["A: i -> a", "B: i -> a", "C: a -> b,c", "D: b,c -> o"], 2, ["A: i -> a,b", "C: a -> b,c", "D: b,c -> o"]],
  ["ELT", LOOP, 1, LOOP_CANCELLING],
  ["FES", DIAMOND, 3, [...DIAMOND, "F: c -> a"]],
  ["FSPY", SERIES, 2, ["A: i -> a,k", "B: a -> b", "K: k -> l,m ! B", "J: b,l,m -> o"]],
  ["FSTY", SERIES, 4, SERIES_CANCELLED],
  ["FPPY", TWIN_PLACES, 1, ["A: i -> a,b", "B: xor a,b -> o"]],
  ["FPTY", TWIN_TASKS, 1, TWIN_TASKS_CANCELLING],
  ["FAPY", ["A: i -> xor a,b", "B: xor a,b -> o"], 1, ["A: i -> xor a,b", "B: a,b -> o"]],
  [
    "FATY",
    ["A: i -> xor a,b", "B: xor a,b -> o", "C: xor a,b -> o"],
    1,
    ["A: i -> a,b", "B: xor a,b -> o", "C: a,b -> o"],
  ],
  ["ELTY", LOOP, 1, ["A: i -> a,k", "L: a -> a", "K: k -> o ! a"]],
  ["ELPY", ["A: xor i,x -> xor x,o"], 1, ["A: xor i,x -> x,o"]],
  ["FXOR", ["A: i -> xor a,b", "B: xor a,b -> o"], 3, ["A: i -> a,b", "B: xor a,b -> o"]],
  ["FAND", TWIN_PLACES, 3, ["S: i -> p,q", "T: p -> a,b", "U: a,b -> r", "K: q -> s ! a", "J: r,s -> o"]],
  ["FOR", ["A: i -> or a,b", "B: or a,b -> o"], 3, ["A: i -> or a,b", "B: or a,b -> o", "C: a -> o"]],
];

describe("each rule alone", () => {
  test.each(CASES)("%s", (rule, applies, removed, refused) => {
    const { original, model, rules } = reducedBy([rule], sketch(...applies));
    expect(rules).toMatchObject([{ rule, removed }]);
    expect(judge(model).sound).toBe(judge(original).sound);
    expect(reducedBy([rule], sketch(...refused)).rules).toEqual([]);
  });

  test("FIE keeps two inputs, and stands only if FOR then removes the OR-join", () => {
    const tasks = sketch("A: i -> or a,b,c,d", "B: or a,b,c,d -> o");
    expect(reducedBy(["FIE", "FOR"], tasks).rules[0]).toEqual({ rule: "FIE", fired: 1, removed: 2 });
    expect(reducedBy(["FIE"], tasks).rules).toEqual([]);
  });

  test("none changes a verdict of a random net", () => {
    const keepsVerdicts = (tasks) => {
      const [asTasks, asTransitions] = [lowerWorkflow(workflowOf(tasks)), atomic(tasks)].map(judge);
      return RULE_NAMES.every((rule) => {
        const before = only(resetRules(), [rule]).length > 0 ? asTransitions : asTasks;
        const { model, rules } = reducedBy([rule], tasks);
        return !before || rules.length === 0 || agrees(before, judge(model));
      });
    };
    fc.assert(fc.property(workflows, keepsVerdicts), { seed: 3, numRuns: 200, endOnFailure: true });
  });
});

describe("FOR, where its published condition is too weak", () => {
  test("two cases in one block can be merged by its OR-join", () => {
    const tasks = sketch(
      "S: i -> p,q,k",
      "M: xor p,q -> e",
      "T: e -> or a,b",
      "U: or a,b -> x",
      "V: x,k -> h",
      "W: x,h -> o",
    );
    const { original, model } = reducedBy(RULE_NAMES.slice(0, 12), tasks);
    expect([judge(original).sound, judge(model).sound]).toEqual([false, false]);
  });

  test("one case at a time is enough, whatever runs beside it", () => {
    const block = ["T: e -> or a,b", "U: or a,b -> x"];
    const tasks = sketch("S: i -> e,w", ...block, "F: x -> o ! w,W", "W: w -> o ! e,T,a,b,U,x,F");
    const { original, model, rules } = reducedBy(["FOR"], tasks);
    expect([rules.length, judge(original).sound, judge(model).sound]).toEqual([1, true, true]);
  });

  test("nested OR-joins in a loop wait for each other", () => {
    const outer = ["A: xor i,r -> or a,b", "D: or a,e -> xor r,o"];
    const { original, model } = reducedBy(
      RULE_NAMES.slice(0, 12),
      sketch(...outer, "B: b -> or c,d", "C: or c,d -> e"),
    );
    expect([judge(original).sound, judge(model).sound]).toEqual([false, false]);
  });
});

describe("the rules together", () => {
  test("all 19 fire on random workflows, and no verdict changes", () => {
    const { fired, changed, sound, unsafe } = experiment(1000, 1);
    expect(changed).toEqual([]);
    expect([...fired].filter(([, nets]) => nets > 0)).toHaveLength(19);
    expect(Math.min(sound, 1000 - sound, unsafe)).toBeGreaterThan(100);
  });

  test("check agrees with the judge, and its witnesses replay on the unreduced net", async () => {
    const { wrong, witnesses } = await checkedWrongly(check, 100, 2);
    expect(wrong).toEqual([]);
    expect(witnesses).toBeGreaterThan(10);
  });

  test("nets with several sinks keep their verdicts", () => {
    const keepsVerdicts = (tasks, traced) => {
      const leaveTrace = (step, index) =>
        index % 4 === traced ? { ...step, outputs: [...step.outputs, `s${index}`] } : step;
      const model = atomic(tasks.map(leaveTrace), false);
      const before = model.completion && judge(model);
      return !before || agrees(before, judge(atOnce(reduceNet(model)).model));
    };
    fc.assert(fc.property(workflows, fc.nat(3), keepsVerdicts), { seed: 4, numRuns: 400, endOnFailure: true });
  });

  test("OR-joins that remain keep their blocks", () => {
    const rounds = Array.from({ length: 20 }, (_, k) => [
      `S${k}: ${k === 0 ? "i" : `x${k}`} -> a${k},b${k}`,
      `A${k}: a${k} -> c${k} ! b${k},B${k}`,
      `B${k}: b${k} -> d${k} ! a${k},A${k}`,
      `M${k}: xor c${k},d${k} -> or e${k},f${k}`,
      `J${k}: or e${k},f${k} -> ${k === 19 ? "o" : `x${k + 1}`}`,
    ]);
    const workflow = workflowOf(sketch(...rounds.flat()));
    expect(atOnce(blocksOf(atOnce(reduceBy("both", workflow, lowerWorkflow(workflow))).model.net)).awaited.size).toBe(
      20,
    );
  });

  test("a structured workflow becomes one task", () => {
    const workflow = workflowOf(structuredWorkflow(1500));
    const { net } = atOnce(reduceBy("both", workflow, lowerWorkflow(workflow))).model;
    expect([net.places.length, net.transitions.length]).toEqual([2, 1]);
  });

  test.each([
    ["a weight", ({ transitions }) => (transitions[1].produce[0].weight = 2)],
    ["an inhibitor arc", ({ transitions }) => (transitions[2].inhibit = [{ place: 2, weight: 1 }])],
    ["a guard", ({ transitions }) => (transitions[1].guard = { kind: "literal", type: "bool", value: 0 })],
    ["two tokens at the start", ({ initial }) => (initial[0] = 2)],
    ["a reset of the end", ({ transitions }) => (transitions[3].reset = [1])],
    ["a transition without outputs", ({ transitions }) => (transitions[2].produce = [])],
  ])("a net with %s is left as it is", (_, change) => {
    const model = atomic(sketch(...SERIES));
    change(model.net);
    expect(atOnce(reduceNet(model))).toEqual({ model, rules: [] });
  });
});
