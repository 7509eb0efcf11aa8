import fc from "fast-check";

/** Small diagrams of every element family, sound or not, as the plain data of `sketch`. */
export const diagrams = fc
  .array(fc.noBias(fc.nat(9999)), { minLength: 300, maxLength: 300 })
  .map((numbers) => new RandomDiagram(numbers).drawing);

const ACTIVITIES = ["task", "receive", "sub", "transaction", "call"];

class RandomDiagram {
  drawing = { nodes: [], flows: [], messages: [] };

  constructor(numbers) {
    let used = 0;
    this.below = (bound) => numbers[used++ % numbers.length] % bound;
    this.fill("P", 0, this.chance(8) ? undefined : {});
    if (this.chance(2)) this.fill("Q", 1, { on: this.pick([undefined, "message", "signal"]) });
    const { nodes, messages } = this.drawing;
    const receivers = nodes.filter(({ type, on }) => on === "message" || ACTIVITIES.includes(type));
    const senders = nodes.filter(({ type }) => ["task", "throw", "end"].includes(type));
    for (let count = receivers.length && senders.length && this.below(4); count > 0; count--) {
      const source = this.chance(6) ? "Outside" : this.pick(senders).id;
      messages.push({ id: `m${count}`, source, target: this.pick(receivers).id });
    }
  }

  chance = (oneIn) => this.below(oneIn) === 0;
  pick = (items) => items[this.below(items.length)];

  add(container, type, settings) {
    const node = { id: `n${this.drawing.nodes.length}`, container, type, ...settings };
    this.drawing.nodes.push(node);
    return node;
  }

  link(source, target) {
    const id = `${source.id}_${target.id}`;
    if (this.drawing.flows.some((flow) => flow.id === id)) return;
    const mayChoose = source.type === "task" || source.type === "or";
    this.drawing.flows.push({ id, source: source.id, target: target.id, conditional: mayChoose && this.chance(4) });
    if (mayChoose && this.chance(6)) source.otherwise = target.id;
  }

  coded = (kinds) => ({ on: this.pick(kinds), key: this.pick([undefined, "a", "a", "b"]) });

  trigger(kinds) {
    const { on, key } = this.coded(kinds);
    return { on, key: on === "signal" ? (key ?? "a") : on === "error" || on === "escalation" ? key : undefined };
  }

  listener() {
    const trigger = this.trigger(["timer", "message", "signal", "error", "escalation", "conditional"]);
    return { ...trigger, keeps: trigger.on !== "error" && this.chance(3) ? true : undefined };
  }

  /** A chain of nodes, a few flows across it, and what hangs on it. */
  fill(container, depth, start, isTransaction = false) {
    const chain = start ? [this.add(container, "start", start)] : [];
    for (let count = 1 + this.below(depth === 0 ? 5 : 2); count > 0; count--) chain.push(this.step(container, depth));
    const end = () => {
      const kinds = [
        undefined,
        undefined,
        "terminate",
        "error",
        "escalation",
        "signal",
        isTransaction ? "cancel" : undefined,
      ];
      return this.add(container, "end", this.trigger(kinds));
    };
    chain.push(end());
    chain.slice(1).forEach((node, index) => this.link(chain[index], node));
    const after = (index) => (this.chance(3) ? end() : this.pick(chain.slice(this.chance(8) ? 1 : index + 1)));
    chain.slice(0, -1).forEach((node, index) => {
      if (this.chance(["xor", "and", "or", "race"].includes(node.type) ? 1 : 8)) {
        const detour = this.chance(2)
          ? this.add(container, node.type === "race" ? "catch" : "task", node.type === "race" ? { on: "timer" } : {})
          : node;
        if (detour !== node) this.link(node, detour);
        if (this.chance(6)) this.jump(detour, after(index));
        else this.link(detour, after(index));
      }
      if (node.type === "transaction") this.link(this.add(container, "boundary", { on: "cancel", at: node.id }), end());
      else if (ACTIVITIES.includes(node.type) && this.chance(node.type === "task" ? 4 : 2)) {
        this.link(this.add(container, "boundary", { ...this.listener(), at: node.id }), after(index));
      }
    });
    // One handler at most, since their order is the subject of a test of its own.
    const undone = chain.find(({ type }) => type === "task");
    if (undone && this.chance(3)) {
      this.add(container, "boundary", { on: "compensate", at: undone.id, undo: this.add(container, "task").id });
    }
    if (depth < 2 && this.chance(5)) this.fill(this.add(container, "handler").id, 2, this.listener());
  }

  jump(source, target) {
    const link = { on: "link", key: `to${source.id}` };
    this.link(source, this.add(source.container, "throw", link));
    this.link(this.add(source.container, "catch", link), target);
  }

  step(container, depth) {
    const nested = depth < 2 ? ["sub", "sub", "transaction", "call"] : [];
    const type = this.pick([
      "task",
      "task",
      "task",
      "receive",
      "xor",
      "and",
      "or",
      "or",
      "race",
      "catch",
      "throw",
      "throw",
      ...nested,
    ]);
    if (type === "catch") return this.add(container, type, this.trigger(["timer", "message", "signal"]));
    if (type === "throw")
      return this.add(container, type, this.trigger(["signal", "escalation", "compensate", "compensate"]));
    const marker = type === "task" && this.chance(3) ? this.pick([{ loop: true }, { loop: 2 }, { instances: 2 }]) : {};
    const node = this.add(container, type, marker);
    if (type === "call") node.calls = `C${node.id}`;
    if (nested.includes(type))
      this.fill(node.calls ?? node.id, depth + 1, this.chance(5) ? undefined : {}, type === "transaction");
    return node;
  }
}
