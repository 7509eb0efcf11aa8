// BPMN's token rules, played directly on a sketch. A state counts tokens by key: "flow ID", "run ID" for a running
// activity, "message ID", and other keys that only this file knows. Every key names the element that owns it.

const ACTIVITIES = ["task", "receive", "sub", "transaction", "call", "handler"];
const GATEWAYS = ["xor", "and", "or", "race"];
const TOKENS = ["flow", "run", "before", "open", "undoing", "undone"];

const plus = (state, key, count = 1) => {
  const { [key]: before = 0, ...rest } = state;
  return before + count === 0 ? rest : { ...rest, [key]: before + count };
};
const minus = (state, key) => (state[key] ? [plus(state, key, -1)] : []);
const without = (state, test) => Object.fromEntries(Object.entries(state).filter(([key]) => !test(...key.split(" "))));
const subsets = (items) => items.reduce((all, item) => all.flatMap((subset) => [subset, [...subset, item]]), [[]]);
export const keyOf = (state) => JSON.stringify(Object.entries(state).sort());

export class TokenGame {
  constructor({ nodes, flows, messages }) {
    Object.assign(this, { nodes, flows, messages });
    this.byId = new Map(nodes.map((node) => [node.id, node]));
    this.processes = [...new Set(nodes.map(({ container }) => container))].filter((id) => !this.hostOf(id));
  }

  hostOf = (container) => this.nodes.find(({ id, calls }) => (calls ?? id) === container);
  childrenOf = (container) => this.nodes.filter((node) => node.container === container);
  into = ({ id }) => this.flows.filter(({ target }) => target === id);
  outOf = ({ id }) => this.flows.filter(({ source }) => source === id);
  isUndo = ({ id }) => this.nodes.some(({ undo }) => undo === id);
  awaitsEvent = ({ type }) => type === "catch" || type === "receive";
  listenersIn = (container) =>
    this.childrenOf(container).flatMap(({ type, id }) => (type === "handler" ? this.childrenOf(id)[0] : []));

  /** Whether an element lies in a process or sub-process, at any depth. A compensation handler belongs to its thrower. */
  liesIn(id, container) {
    const node = this.byId.get(id) ?? this.byId.get(this.flows.find((flow) => flow.id === id)?.source);
    return (
      !!node &&
      !this.isUndo(node) &&
      (node.container === container || this.liesIn(this.hostOf(node.container)?.id, container))
    );
  }

  isActive = (state, container) =>
    Object.keys(state).some((key) => TOKENS.includes(key.split(" ")[0]) && this.liesIn(key.split(" ")[1], container));

  /** Removes all that goes on in a container. With `goesOn`, its instance remembers the ends that it has reached. */
  cancel(state, container, goesOn) {
    const undoing = Object.keys(state)
      .map((key) => key.split(" "))
      .filter(([kind, id]) => kind === "undoing" && this.liesIn(id, container));
    const rest = undoing.reduce((next, key) => plus(next, `run ${key[2]}`, -state[key.join(" ")]), state);
    return without(rest, (kind, id) => {
      if (kind === "completed" || kind === "message") return false;
      if (
        goesOn &&
        (kind === "instances" ? id === container : kind === "ended" && this.byId.get(id).container === container)
      )
        return false;
      return kind === "listening" || kind === "instances"
        ? id === container || this.liesIn(this.hostOf(id)?.id, container)
        : kind !== "unstarted" && this.liesIn(id, container);
    });
  }

  /** Ends the inner life of an activity. */
  stop(state, activity) {
    const own = (kind, id) =>
      (["todo", "doing"].includes(kind) ? id : kind === "once" && this.byId.get(id).at) === activity.id;
    return without(this.cancel(state, activity.calls ?? activity.id), own);
  }

  initial = () => Object.fromEntries(this.processes.map((id) => [`unstarted ${id}`, 1]));

  isComplete(state) {
    return !this.processes.some((id) => this.isActive(state, id) || this.starts(state, id).length > 0);
  }

  hasEndedTwice(state) {
    return this.nodes.some(({ id, container }) => {
      const host = this.hostOf(container);
      return state[`ended ${id}`] > (state[host ? `run ${host.id}` : `instances ${container}`] ?? 0);
    });
  }

  /** A step that throws a signal includes its delivery. */
  successors(state) {
    const starts = this.processes.flatMap((id) => this.starts(state, id));
    return [...starts, ...this.nodes.flatMap((node) => this.stepsOf(state, node))].flatMap((next) =>
      this.deliver(next),
    );
  }

  stepsOf(state, node) {
    if (node.type === "boundary" || node.type === "start") return this.listen(state, node);
    if (GATEWAYS.includes(node.type)) return this.gateway(state, node);
    if (ACTIVITIES.includes(node.type)) return this.activity(state, node);
    if (node.type !== "catch") return this.throwing(state, node);
    return this.arrive(state, node)
      .flatMap((next) => this.occur(next, node))
      .flatMap((next) => this.leave(next, node));
  }

  // Instances

  arm(state, container) {
    const once = this.listenersIn(container).map(({ id }) => [`once ${id}`, 1]);
    return { ...state, [`listening ${container}`]: 1, ...Object.fromEntries(once) };
  }

  instantiate(state, process) {
    return this.arm(
      plus(this.isActive(state, process) ? state : this.cancel(state, process), `instances ${process}`),
      process,
    );
  }

  /** Takes the first step in a container. `begin` makes the instance, and is told whether a message caused it. */
  enter(state, container, begin) {
    const start = this.childrenOf(container).find(({ type }) => type === "start");
    if (start) {
      const begun = [
        ...this.receive(state, start).flatMap((next) => begin(next, true)),
        ...(this.isFree(start) ? begin(state) : []),
      ];
      return begun.flatMap((next) => this.leave(next, start));
    }
    const sources = this.childrenOf(container).filter(
      (node) =>
        this.into(node).length === 0 &&
        !["boundary", "handler"].includes(node.type) &&
        node.on !== "link" &&
        !this.isUndo(node),
    );
    return begin(state).map((begun) => sources.reduce((next, { id }) => plus(next, `before ${id}`), begun));
  }

  starts(state, process) {
    return this.enter(state, process, (next, byMessage) =>
      (byMessage ? [next] : minus(next, `unstarted ${process}`)).map((each) => this.instantiate(each, process)),
    );
  }

  // Flows and messages

  waitingKeys(node) {
    const keys = this.into(node).flatMap(({ id, source }) =>
      this.byId.get(source).type === "race" && this.awaitsEvent(node)
        ? this.waitingKeys(this.byId.get(source))
        : `flow ${id}`,
    );
    return [`before ${node.id}`, ...keys];
  }

  arrive = (state, node) => this.waitingKeys(node).flatMap((key) => minus(state, key));
  onto = (state, flows) => flows.reduce((next, { id }) => plus(next, `flow ${id}`), state);

  leave(state, node) {
    const flows = this.outOf(node);
    const fallback = flows.filter(({ target }) => target === node.otherwise);
    const others = flows.filter((flow) => !fallback.includes(flow));
    let optional = others.filter(({ conditional }) => conditional || node.type === "or");
    if (optional.length === 0 && fallback.length > 0) optional = others;
    return subsets(optional)
      .map((chosen) => [
        ...others.filter((flow) => !optional.includes(flow)),
        ...(chosen.length > 0 ? chosen : fallback),
      ])
      .filter((taken) => taken.length > 0 || flows.length === 0)
      .map((taken) => this.onto(state, taken));
  }

  send(state, node) {
    return this.messages
      .filter(({ source }) => source === node.id)
      .reduce((next, { id }) => plus(next, `message ${id}`), state);
  }

  messagesTo = (node) => this.messages.filter(({ target }) => target === node.id);
  receive = (state, node) => this.messagesTo(node).flatMap(({ id }) => minus(state, `message ${id}`));
  throwers = (on) => this.nodes.filter((node) => ["throw", "end"].includes(node.type) && node.on === on);

  /** Whether the environment can trigger the node. */
  isFree(node) {
    const flows = this.messagesTo(node);
    if (flows.length > 0) return flows.some(({ source }) => source === "Outside");
    if (node.on === "signal") return !this.throwers("signal").some(({ key }) => key === node.key);
    return !this.throwers(node.on).some((thrower) => this.catcherOf(thrower) === node);
  }

  occur = (state, node) => [...this.receive(state, node), ...(this.isFree(node) ? [state] : [])];

  // Gateways

  gateway(state, node) {
    const inputs = this.into(node).map(({ id }) => `flow ${id}`);
    const marked = inputs.filter((key) => state[key]);
    const joins = inputs.length > 1 && (node.type === "and" || node.type === "or");
    const ready =
      node.type === "and" ? marked.length === inputs.length : marked.length > 0 && !this.expectsMore(state, node);
    const joined = !joins
      ? this.arrive(state, node)
      : ready
        ? [marked.reduce((next, key) => plus(next, key, -1), state)]
        : [];
    const flows = this.outOf(node);
    return joined.flatMap((next) => {
      if (node.type === "or") return this.leave(next, node);
      if (node.type === "and") return this.onto(next, flows);
      const free = flows.filter(({ target }) => node.type === "xor" || !this.awaitsEvent(this.byId.get(target)));
      return free.map((flow) => this.onto(next, [flow]));
    });
  }

  /** Whether some token can reach an empty input of the join, but no marked one. */
  expectsMore(state, join) {
    return Object.keys(state).some((key) => {
      const [kind, id] = key.split(" ");
      if (!TOKENS.includes(kind)) return false;
      const from = kind === "flow" ? this.flows.find((flow) => flow.id === id).target : id;
      const isMarked = (flow) => state[`flow ${flow.id}`];
      const takesToken = ({ keeps, on }) => !keeps || ["error", "cancel", "compensate"].includes(on);
      return (
        !this.inputsAhead(from, join, () => true).every(isMarked) &&
        !this.inputsAhead(from, join, takesToken).some(isMarked)
      );
    });
  }

  /** The inputs of a join that lie ahead of a node, by flows, links and the boundary events that count. */
  inputsAhead(from, join, counts) {
    const seen = new Set([from]);
    const inputs = [];
    for (const each of seen) {
      const node = this.byId.get(each);
      if (node === join) continue;
      inputs.push(...this.outOf(node).filter(({ target }) => target === join.id));
      for (const { target } of this.outOf(node)) seen.add(target);
      for (const other of this.nodes) {
        const isLinked = node.on === "link" && other.key === node.key && other.type === "catch";
        if (isLinked || (other.at === each && counts(other))) seen.add(other.id);
      }
    }
    return inputs;
  }

  // Activities

  hasBoundary = (node) => this.nodes.some(({ at, on }) => at === node.id && on !== "compensate");
  receivesAtOnce = (node) =>
    node.type === "receive" &&
    (!this.hasBoundary(node) || this.into(node).some(({ source }) => this.byId.get(source).type === "race"));

  begin(state, node) {
    const content = node.calls ?? node.id;
    const once = this.nodes.filter(({ at }) => at === node.id).map(({ id }) => [`once ${id}`, 1]);
    const running = { ...plus(state, `run ${node.id}`), ...Object.fromEntries(once) };
    if (node.loop || node.instances) return plus(running, `todo ${node.id}`, Number(node.loop ?? node.instances));
    const [first] = this.childrenOf(content);
    return this.send(first ? this.arm(plus(running, `open ${first.id}`), content) : running, node);
  }

  activity(state, node) {
    const { id } = node;
    const content = node.calls ?? id;
    const waits = (next) =>
      this.messagesTo(node).length > 0 && !this.receivesAtOnce(node) ? this.occur(next, node) : [next];
    const arrived = this.arrive(state, node).flatMap((next) =>
      this.receivesAtOnce(node) ? this.occur(next, node) : next,
    );
    const steps = arrived.map((next) => this.begin(next, node));
    const [first] = this.childrenOf(content);
    if (first && node.type !== "handler")
      steps.push(...this.enter(state, content, (next) => minus(next, `open ${first.id}`)));
    const loops = node.loop || node.instances;
    if (loops) {
      if ((state[`doing ${id}`] ?? 0) < (node.instances ?? 1)) {
        steps.push(...minus(state, `todo ${id}`).map((next) => this.send(plus(next, `doing ${id}`), node)));
      }
      const ran = minus(state, `doing ${id}`).flatMap(waits);
      steps.push(...ran, ...(node.loop === true ? ran.map((next) => plus(next, `todo ${id}`)) : []));
    }
    if (this.isActive(state, content) || state[`todo ${id}`] || state[`doing ${id}`]) return steps;
    for (const done of minus(state, `run ${id}`).flatMap((next) => (loops ? next : waits(next)))) {
      const stopped = this.stop(done, node);
      const hasHandler = this.nodes.some(({ at, undo }) => at === id && undo);
      const thrower = Object.keys(stopped).find((key) => key.startsWith("undoing") && key.endsWith(` ${id}`));
      if (thrower) steps.push(plus(plus(stopped, thrower, -1), `undone ${thrower.split(" ")[1]}`));
      else steps.push(...this.leave(hasHandler ? { ...stopped, [`completed ${id}`]: 1 } : stopped, node));
    }
    return steps;
  }

  // Boundary events and event sub-processes

  isListener = (node) =>
    (node.type === "boundary" && node.on !== "compensate") ||
    (node.type === "start" && this.hostOf(node.container)?.type === "handler");

  /** How many activations wait for a listener. */
  armedCount(state, node) {
    if (node.type === "boundary") return state[`run ${node.at}`] ?? 0;
    const { container } = this.hostOf(node.container);
    return Number(!!state[`listening ${container}`] && this.isActive(state, container));
  }

  listen(state, node) {
    if (!this.isListener(node) || this.armedCount(state, node) === 0) return [];
    const external = !this.isFree(node) ? [] : node.keeps ? minus(state, `once ${node.id}`) : [state];
    return [...this.receive(state, node), ...external].flatMap((next) => this.caught(next, node));
  }

  caught(state, node) {
    if (node.type === "boundary") {
      return this.leave(
        node.keeps ? state : this.stop(plus(state, `run ${node.at}`, -1), this.byId.get(node.at)),
        node,
      );
    }
    const handler = this.hostOf(node.container);
    return this.leave(
      plus(node.keeps ? state : this.cancel(state, handler.container, true), `run ${handler.id}`),
      node,
    );
  }

  catcherOf({ on, key, container }) {
    if (!["error", "escalation", "cancel"].includes(on)) return undefined;
    const best = (events) =>
      events.find((each) => each.on === on && each.key === key) ?? events.find((each) => each.on === on && !each.key);
    for (let scope = container, from; ; scope = from.container) {
      const listener = from?.type === "handler" ? undefined : best(this.listenersIn(scope));
      from = this.hostOf(scope);
      const catcher = listener ?? (from && best(this.nodes.filter(({ at }) => at === from.id)));
      if (catcher || !from) return catcher;
    }
  }

  // Throws

  throwing(state, node) {
    const arrived = this.waitingKeys(node)
      .flatMap((key) => minus(state, key))
      .map((next) => this.broadcast(this.send(next, node), node));
    const undone = this.compensable(node);
    if (undone.length === 0) return arrived.flatMap((next) => this.thrown(next, node));
    const steps = arrived.map((next) =>
      plus(node.on === "cancel" ? this.cancel(next, node.container, true) : next, `undone ${node.id}`),
    );
    const pending = undone.filter(({ at }) => state[`completed ${at}`]);
    for (const next of minus(state, `undone ${node.id}`)) {
      if (pending.length === 0) steps.push(...this.thrown(next, node));
      for (const { at, undo } of pending)
        steps.push(
          this.begin(plus(plus(next, `completed ${at}`, -1), `undoing ${node.id} ${undo}`), this.byId.get(undo)),
        );
    }
    return steps;
  }

  compensable({ on, container }) {
    if (on !== "compensate" && on !== "cancel") return [];
    const host = this.hostOf(container);
    const inside = (scope) =>
      this.childrenOf(scope).flatMap((node) => (node.undo ? node : node.type === "call" ? [] : inside(node.id)));
    return inside(host?.type === "handler" ? host.container : container);
  }

  thrown(state, node) {
    if (node.on === "link")
      return this.leave(
        state,
        this.nodes.find(({ type, key }) => type === "catch" && key === node.key),
      );
    if (node.on === "terminate") return [this.cancel(state, node.container, true)];
    const catcher = this.catcherOf(node);
    if (catcher && !catcher.keeps) return this.caught(state, catcher);
    const onward = node.type === "end" ? [plus(state, `ended ${node.id}`)] : this.leave(state, node);
    return catcher ? onward.flatMap((next) => this.caught(next, catcher)) : onward;
  }

  broadcast(state, { on, key }) {
    if (on !== "signal") return state;
    const hearers = this.nodes.filter(
      (node) => node.on === on && node.key === key && !["throw", "end"].includes(node.type),
    );
    return hearers.reduce((next, node) => {
      if (node.type === "catch")
        return this.waitingKeys(node).reduce(
          (all, place) => plus(all, `due ${node.id} ${place}`, state[place] ?? 0),
          next,
        );
      const listening =
        node.type === "boundary" ? `run ${node.at}` : `listening ${this.hostOf(node.container)?.container}`;
      return plus(next, `due ${node.id}`, this.isListener(node) ? (state[listening] ?? 0) : 1);
    }, state);
  }

  /** Catchers hear a signal in any order. */
  deliver(state) {
    const dues = Object.keys(state).filter((key) => key.startsWith("due "));
    if (dues.length === 0) return [state];
    const delivered = dues.flatMap((due) => {
      const [, id, ...place] = due.split(" ");
      const [node, next] = [this.byId.get(id), plus(state, due, -1)];
      if (this.isListener(node)) return this.armedCount(next, node) > 0 ? this.caught(next, node) : next;
      if (node.type === "start") return this.leave(this.instantiate(next, node.container), node);
      return next[place.join(" ")] ? this.leave(plus(next, place.join(" "), -1), node) : next;
    });
    return delivered.flatMap((next) => this.deliver(next));
  }

  /** Every reachable state with its successors, or undefined if there are more than `limit`. */
  explore(limit) {
    const nodes = new Map([[keyOf(this.initial()), { marking: this.initial() }]]);
    for (const node of nodes.values()) {
      node.next = this.successors(node.marking).map((state) => {
        const key = keyOf(state);
        if (!nodes.has(key)) nodes.set(key, { marking: state });
        return nodes.get(key);
      });
      if (nodes.size > limit) return undefined;
    }
    return [...nodes.values()];
  }
}
