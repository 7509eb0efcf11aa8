// Saturation on nets that no explicit search can hold.
import { readFileSync } from "node:fs";
import { check, explore } from "soundly";
import { philosophers } from "../models/spec.js";
import { task, yawlFile } from "../models/yawl.js";
import { type Row, type Suite, timed } from "../suite.js";

const engine = "symbolic";

const suite: Suite = async function* ({ files }) {
  const kanban = readFileSync("examples/kanban.spec", "utf8");
  yield await counting("Kanban, 10 cards", kanban, 1);
  yield await counting("Kanban, 100 cards", kanban.replaceAll("= 10,", "= 100,"));
  yield await counting("100 philosophers", philosophers(100), 1);
  yield await counting("500 philosophers", philosophers(500));
  yield await judging("100 philosophers", philosophers(100), "live");
  yield await judging("Kanban, 10 cards", kanban, "live");
  yield await judging("an OR-split into 50 branches", wideChoice(50), "sound");
  for (const file of files) yield await counting(file, readFileSync(file));
};
export default suite;

async function counting(name: string, input: string | Uint8Array, mostSeconds?: number): Promise<Row> {
  const { seconds, value } = await timed(() => explore(input, { engine }));
  const states = value.results[0]?.value;
  return {
    name: `explore: ${name}`,
    seconds,
    figures: states === undefined ? "unknown" : `${Number(states).toPrecision(3)} states`,
    target: mostSeconds ? { text: `under ${mostSeconds} s`, met: seconds < mostSeconds } : undefined,
  };
}

async function judging(name: string, text: string, property: string): Promise<Row> {
  const { seconds, value } = await timed(() => check(text, { engine, property: [property], reduce: "none" }));
  return { name: `${property}: ${name}`, seconds, figures: value.results[0].verdict };
}

function wideChoice(width: number): string {
  const branches = Array.from({ length: width }, (_, branch) => task(`t${branch}`, [`a${branch}`], [`b${branch}`]));
  const split = task(
    "split",
    ["i"],
    branches.flatMap(({ inputs }) => inputs),
    { split: "or" },
  );
  const join = task(
    "join",
    branches.flatMap(({ outputs }) => outputs),
    ["o"],
    { join: "or" },
  );
  return yawlFile([split, ...branches, join]);
}
