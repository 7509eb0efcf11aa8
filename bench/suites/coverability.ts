// Coverability on infinite nets, and the guards of OR-joins.
import { check } from "soundly";
import { broadcastCaches, guardedStages } from "../models/spec.js";
import { structuredWorkflow, yawlFile } from "../models/yawl.js";
import { type Row, type Suite, timed } from "../suite.js";

const suite: Suite = async function* () {
  yield await covering("100 stages of 5 permits, 5 wanted", guardedStages(100, 5, 5));
  yield await covering("100 stages of 5 permits, 6 wanted", guardedStages(100, 5, 6));
  yield await covering("a broadcast to 500 kinds of cache", broadcastCaches(500));
  for (const tasks of [5000, 50_000]) yield await guarding(tasks);
};
export default suite;

async function covering(name: string, text: string): Promise<Row> {
  const { seconds, value } = await timed(() => check(text));
  const [{ verdict, method }] = value.results;
  return { name, seconds, figures: `${verdict}, by ${method}` };
}

// The formula needs no search, so what is left is reading the file, the guards and setting up.
async function guarding(size: number): Promise<Row> {
  const tasks = structuredWorkflow(size);
  const text = yawlFile(tasks);
  const { seconds, value } = await timed(() => check(text, { property: ["A[] true"], engine: "coverability" }), 1);
  const joins = tasks.filter(({ join }) => join === "or").length;
  return { name: `guards for ${size} tasks`, seconds, figures: `${joins} OR-joins, ${value.results[0].verdict}` };
}
