// Random workflows. Wholly random graphs are nearly all unsound, and would pass any rule. So these grow from one task
// by steps that tend to keep them sound, and are then damaged a little.
import fc from "fast-check";
import { conditionsOf, task } from "../../bench/models/yawl.js";

const ROUTINGS = ["and", "xor", "or"];

export const workflows = fc
  .noBias(fc.array(fc.nat(), { minLength: 64, maxLength: 64 }))
  .map((choices) => new Grower(choices).grow());

class Grower {
  tasks = [task("t", ["i"], ["o"])];
  made = 0;

  constructor(choices) {
    let next = 0;
    this.below = (limit) => choices[next++ % choices.length] % limit;
  }

  pick = (list) => list[this.below(list.length)];
  fresh = (count) => Array.from({ length: count }, () => `c${this.made++}`);
  inner = () => [...conditionsOf(this.tasks).keys()].slice(2);

  add(inputs, outputs, more) {
    const added = task(`t${this.made++}`, inputs, outputs, more);
    this.tasks.push(added);
    return added;
  }

  grow() {
    const { block, thread, loop, twin, detour, double, cancel, sweep, reroute, rewire } = this;
    for (let steps = 1 + this.below(4); steps > 0; steps--) {
      this.pick([block, block, block, thread, loop, twin, detour, double]).call(this, this.pick(this.tasks));
    }
    for (let steps = this.below(4); steps > 0; steps--) {
      this.pick([cancel, cancel, sweep, reroute, rewire]).call(this, this.pick(this.tasks));
    }
    return this.tasks;
  }

  /** Splits a task in two, with up to three branches between them. */
  block(opening) {
    const entries = this.fresh(1 + this.below(3));
    const exits = entries.map((entry) => (this.below(2) ? entry : this.add([entry], this.fresh(1)).outputs[0]));
    const split = this.pick(ROUTINGS);
    this.add(exits, opening.outputs, { join: this.below(4) ? split : "or", split: opening.split });
    Object.assign(opening, { outputs: entries, split });
  }

  /** Moves some outputs of a task to a later one. */
  thread(first) {
    const [link] = this.fresh(1);
    this.add([link], first.outputs.slice(0, 2), { split: first.split });
    first.outputs = [...first.outputs.slice(2), link];
  }

  loop(looping) {
    const [entry, exit, again] = this.fresh(3);
    this.add([exit], looping.outputs, { split: looping.split });
    Object.assign(looping, { outputs: [entry], split: "and" });
    if (this.below(2)) return this.add([entry, again], [again, exit], { join: "xor", split: "xor" });
    this.add([entry], [entry]);
    return this.add([entry], [exit]);
  }

  twin({ inputs, outputs, join, split }) {
    this.add([...inputs], [...outputs], { join, split });
  }

  /** Puts two like conditions after a task, each of which leads on to either of two others. */
  detour(first) {
    const [fork, left, right, up, down] = this.fresh(5);
    this.add([up, down], first.outputs, { join: "xor", split: first.split });
    Object.assign(first, { outputs: [fork], split: "and" });
    for (const middle of [left, right]) {
      this.add([fork], [middle]);
      this.add([middle], [up, down], { split: "xor" });
    }
  }

  /** Sends two tokens through a task, and gathers them again. */
  double(twice) {
    const [first, second, entry, exit, half, turn] = this.fresh(6);
    this.add(twice.inputs, [first, second, turn], { join: twice.join });
    this.add([first, second], [entry], { join: "xor" });
    this.add([exit, turn], [half]);
    this.add([exit, half], twice.outputs, { split: twice.split });
    Object.assign(twice, { inputs: [entry], outputs: [exit] });
  }

  cancel(canceller) {
    const elements = [...this.inner(), ...this.tasks.map(({ id }) => id)];
    const from = this.below(elements.length);
    const near = this.pick(this.tasks);
    const region = this.below(2) ? elements.slice(from, from + 2) : [near.id, ...near.inputs, ...near.outputs];
    canceller.cancels = [...new Set([...canceller.cancels, ...region])].filter((id) => id !== "o");
  }

  /** Lets the last tasks cancel all, or nearly all, which makes many a net with spare tokens sound. */
  sweep({ id: spared }) {
    const everything = [...this.inner(), ...this.tasks.map(({ id }) => id)];
    const region = this.below(3) ? everything : everything.filter((id) => id !== spared);
    for (const last of this.tasks) if (last.outputs.includes("o")) last.cancels = region;
  }

  reroute(changed) {
    changed[this.pick(["join", "split"])] = this.pick(ROUTINGS);
  }

  rewire(changed) {
    const side = this.pick(["inputs", "outputs"]);
    const condition = this.pick([...this.inner(), side === "inputs" ? "i" : "o"]);
    changed[side] = [...new Set([...changed[side], condition])];
  }
}

/** A sketch as the YAWL reader would give it. */
export function workflowOf(tasks) {
  const ids = [...conditionsOf(tasks).keys()];
  const taskIds = tasks.map(({ id }) => id);
  const numbers = (some, all) => some.map((id) => all.indexOf(id)).filter((number) => number >= 0);
  return {
    conditions: ids.map((id) => ({ id, name: id })),
    tasks: tasks.map(({ id, join, split, inputs, outputs, cancels }) => ({
      id,
      name: id,
      join,
      split,
      inputs: numbers(inputs, ids),
      outputs: numbers(outputs, ids),
      cancelledConditions: numbers(cancels, ids),
      cancelledTasks: numbers(cancels, taskIds),
    })),
  };
}
