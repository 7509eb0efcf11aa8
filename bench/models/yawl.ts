// Writes YAWL files from sketches, for benchmarks and tests.

type Routing = "and" | "or" | "xor";

/** A task between conditions, which are known by their ids alone. "i" is the input condition and "o" the output. */
export interface SketchedTask {
  id: string;
  inputs: string[];
  outputs: string[];
  join: Routing;
  split: Routing;
  cancels: string[];
}

/** A task that joins and splits by AND unless `more` says otherwise. */
export function task(id: string, inputs: string[], outputs: string[], more: Partial<SketchedTask> = {}): SketchedTask {
  return { id, inputs, outputs, join: "and", split: "and", cancels: [], ...more };
}

/** The tasks that each condition flows into, "i" and "o" first. */
export function conditionsOf(tasks: SketchedTask[]): Map<string, string[]> {
  const conditions = new Map<string, string[]>([
    ["i", []],
    ["o", []],
  ]);
  for (const { id, inputs, outputs } of tasks) {
    for (const condition of [...inputs, ...outputs]) if (!conditions.has(condition)) conditions.set(condition, []);
    for (const input of inputs) conditions.get(input)!.push(id);
  }
  return conditions;
}

/** With `isImplicit`, conditions are left out, as is usual in the editor. Each must then join just two tasks. */
export function yawlFile(tasks: SketchedTask[], isImplicit = false): string {
  const declared = conditionsOf(tasks);
  const hidden = new Map(isImplicit ? [...declared].slice(2).map(([id, [consumer]]) => [id, consumer]) : []);
  for (const id of hidden.keys()) declared.delete(id);
  const flows = (ids: string[]): string =>
    ids.map((id) => `<flowsInto><nextElementRef id="${hidden.get(id) ?? id}"/></flowsInto>`).join("");
  const [input, output, ...conditions] = Array.from(declared, ([id, consumers]) => {
    const tag = id === "i" ? "inputCondition" : id === "o" ? "outputCondition" : "condition";
    return `<${tag} id="${id}">${flows(consumers)}</${tag}>`;
  });
  const taskLines = tasks.map(({ id, outputs, join, split, cancels }) => {
    const region = cancels.map((cancelled) => `<removesTokens id="${cancelled}"/>`).join("");
    return `<task id="${id}">${flows(outputs)}<join code="${join}"/><split code="${split}"/>${region}</task>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>
<specificationSet xmlns="http://www.yawlfoundation.org/yawlschema" version="4.0">
<specification uri="sketch"><decomposition id="main" isRootNet="true"><processControlElements>
${[input, ...taskLines, ...conditions, output].join("\n")}
</processControlElements></decomposition></specification>
</specificationSet>
`;
}

/** A sound workflow of exactly `size` tasks, nested from sequences, loops, and AND-, XOR- and OR-blocks. */
export function structuredWorkflow(size: number): SketchedTask[] {
  const tasks: SketchedTask[] = [];
  let conditions = 0;
  const fresh = (): string => `c${conditions++}`;
  const add = (inputs: string[], outputs: string[], more?: Partial<SketchedTask>): number =>
    tasks.push(task(`t${tasks.length}`, inputs, outputs, more));
  // Nested OR-joins in a loop wait for each other, so a loop holds none.
  const block = (from: string, to: string, count: number, inLoop: boolean): void => {
    if (count === 1) return void add([from], [to]);
    const kinds = ["and", "sequence", "xor", "or", count < 50 ? "loop" : "sequence"] as const;
    const kind = count < 5 ? "sequence" : kinds[(count + conditions) % kinds.length];
    if (kind === "sequence") {
      const middle = fresh();
      block(from, middle, count >> 1, inLoop);
      block(middle, to, count - (count >> 1), inLoop);
    } else if (kind === "loop") {
      const [entry, exit, again] = [fresh(), fresh(), fresh()];
      add([from, again], [entry], { join: "xor" });
      block(entry, exit, count - 2, true);
      add([exit], [again, to], { split: "xor" });
    } else {
      const routing = kind === "or" && inLoop ? "and" : kind;
      const [entries, exits] = [0, 1].map(() => [fresh(), fresh(), fresh()]);
      add([from], entries, { split: routing });
      entries.forEach((entry, branch) => block(entry, exits[branch], Math.floor((count - 2 + branch) / 3), inLoop));
      add(exits, [to], { join: routing });
    }
  };
  block("i", "o", size, false);
  return tasks;
}
