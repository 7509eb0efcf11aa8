// A small and a large call of each function of the API.
import { readFileSync } from "node:fs";
import type { Api } from "../../src/tasks/api.js";
import { blocksDiagram, logOfSize, switchesNet } from "./inputs.js";

export interface Call {
  task: keyof Api;
  /** What the inputs are. */
  about: string;
  inputs: { name: string; content: string }[];
  options?: object;
}

const example = (name: string): Call["inputs"][number] => ({ name, content: readFileSync(`examples/${name}`, "utf8") });

function small(task: Call["task"], names: string[], options?: object): Call {
  return { task, about: names.join(" and "), inputs: names.map(example), options };
}

/** A CSV log of the tasks of `blocksDiagram`, in random orders and with one event in twenty left out. */
function blocksLog(cases: number, blocks: number, seed: number): Call["inputs"][number] {
  const random = (): number => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const rows = ["case,activity"];
  for (let index = 0; index < cases; index++) {
    for (let block = 0; block < blocks; block++) {
      const tasks = random() < 0.5 ? ["upper", "lower"] : ["lower", "upper"];
      for (const task of tasks) if (random() > 0.05) rows.push(`${index},${task}${block}`);
    }
  }
  return { name: "blocks.csv", content: rows.join("\n") };
}

export function calls(): Call[] {
  const diagram = (blocks: number): Call["inputs"][number] => ({ name: "blocks.bpmn", content: blocksDiagram(blocks) });
  const [log, otherLog] = [blocksLog(20_000, 10, 1), blocksLog(20_000, 10, 2)];
  const reject = { property: ['P=? [ F "Reject" ]'] };
  const sampling = { const: "agents=3", property: ['P=? [ F<=24 "full" ]'], engine: "sample", samples: 200_000 };
  const switches = { name: "switches.pnml", content: switchesNet(21) };
  return [
    small("check", ["claim.yawl"]),
    { task: "check", about: "a diagram of 2,002 nodes", inputs: [diagram(500)] },
    { ...small("check", ["helpdesk.sm"], sampling), about: "sampling 200,000 paths" },
    small("explore", ["loan.pnml"]),
    {
      task: "explore",
      about: "explicit search of 2,097,152 states",
      inputs: [switches],
      options: { engine: "explicit" },
    },
    small("info", ["loans.csv"]),
    { task: "info", about: "20 MB of XES", inputs: [{ name: "log.xes", content: logOfSize(20e6) }] },
    small("convert", ["shipping.bpmn"], { to: "pnml" }),
    { task: "convert", about: "380,000 events to XES", inputs: [log], options: { to: "xes" } },
    small("discover", ["loans.csv"]),
    { task: "discover", about: "380,000 events", inputs: [log] },
    small("align", ["loans.csv", "loans.pnml"]),
    { task: "align", about: "5,000 cases on 42 nodes", inputs: [blocksLog(5000, 10, 3), diagram(10)] },
    small("compare", ["loans.csv"], reject),
    { task: "compare", about: "2,000 cases of 6 activities", inputs: [blocksLog(2000, 3, 4)] },
    small("simulate", ["claim.yawl"]),
    { ...small("simulate", ["robots/arena.scel"], { samples: 1000 }), about: "1 million SCEL steps" },
    small("diff", ["loans.csv", "loans.pnml"]),
    { task: "diff", about: "two logs of 380,000 events", inputs: [log, otherLog] },
  ];
}
