// The semantics of nets, written plainly from the definitions and sharing no code with the engines.

const operators = {
  "&&": (a, b) => a && b,
  "||": (a, b) => a || b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** The value of a guard or a goal's target in a marking. */
export function valueIn(net, marking, node) {
  const operands = (node.operands ?? []).map((operand) => valueIn(net, marking, operand));
  if (node.kind === "literal") return node.value;
  if (node.kind === "variable") return marking[node.index];
  if (node.kind === "unary") return node.operator === "!" ? Number(!operands[0]) : -operands[0];
  if (node.kind === "binary") return Number(operators[node.operator](...operands));
  if (node.kind === "call") return Number(isEnabled(net, marking, operands[0]));
  return Number(net.transitions.every((_, transition) => !isEnabled(net, marking, transition)));
}

export function isEnabled(net, marking, index) {
  const { consume, inhibit = [], orJoin, guard, looksAhead } = net.transitions[index];
  return (
    consume.every(({ place, weight }) => marking[place] >= weight) &&
    inhibit.every(({ place, weight }) => marking[place] < weight) &&
    (!orJoin || orJoin.some((place) => marking[place] > 0)) &&
    (looksAhead ? !mustWait(net, marking, index) : !guard || valueIn(net, marking, guard) !== 0)
  );
}

export function fired(net, marking, { transition, outputs = [] }) {
  const { consume, orJoin = [], transfer = [], reset = [], produce } = net.transitions[transition];
  const weightOn = (arcs, place) => arcs.find((arc) => arc.place === place)?.weight ?? 0;
  const left = marking.map((tokens, place) => Math.max(0, tokens - weightOn(consume, place) - orJoin.includes(place)));
  return left.map(
    (tokens, place) =>
      (reset.includes(place) ? 0 : tokens) +
      transfer.reduce((sum, { from, to }) => sum + (to === place ? left[from] : 0), 0) +
      weightOn(produce, place) +
      outputs.includes(place),
  );
}

export function firingsFrom(net, marking) {
  const subsets = (places) =>
    places.reduce((all, place) => [...all, ...all.map((some) => [...some, place])], [[]]).slice(1);
  return net.transitions.flatMap(({ orSplit }, transition) => {
    if (!isEnabled(net, marking, transition)) return [];
    return orSplit ? subsets(orSplit).map((outputs) => ({ transition, outputs })) : [{ transition }];
  });
}

/** The marking that a run ends in. Throws if a step is not allowed. */
export function replay(net, { initial = net.initial, firings }) {
  return firings.reduce((marking, firing, step) => {
    const { orSplit } = net.transitions[firing.transition];
    const { outputs = [] } = firing;
    const chosenWell = orSplit
      ? outputs.length > 0 && outputs.every((place) => orSplit.includes(place))
      : outputs.length === 0;
    if (!chosenWell || !isEnabled(net, marking, firing.transition))
      throw new Error(`step ${step} of the run is not allowed`);
    return fired(net, marking, firing);
  }, initial);
}

/** The reachability graph in breadth-first order, or undefined if it has more than `limit` markings. */
export function reachabilityGraph(net, limit = 2000) {
  const nodes = [{ marking: net.initial, depth: 0, next: [] }];
  const byMarking = new Map([[String(net.initial), nodes[0]]]);
  for (const node of nodes) {
    for (const firing of firingsFrom(net, node.marking)) {
      const marking = fired(net, node.marking, firing);
      if (!byMarking.has(String(marking))) {
        if (nodes.length === limit) return undefined;
        nodes.push({ marking, depth: node.depth + 1, next: [] });
        byMarking.set(String(marking), nodes.at(-1));
      }
      node.next.push(byMarking.get(String(marking)));
    }
  }
  return nodes;
}

/** The nodes of a graph from which one that satisfies `test` can be reached. */
export function leadingTo(graph, test) {
  const leading = new Set(graph.filter(({ marking }) => test(marking)));
  for (let size = -1; size < leading.size;) {
    size = leading.size;
    for (const node of graph.toReversed()) if (node.next.some((next) => leading.has(next))) leading.add(node);
  }
  return leading;
}

export function goalHolds(net, graph, { kind, target }) {
  const leading = leadingTo(graph, (marking) => valueIn(net, marking, target) !== 0);
  return kind === "reach" ? leading.size > 0 : leading.size === graph.length;
}

export function censusOf(graph) {
  return {
    states: BigInt(graph.length),
    edges: BigInt(graph.reduce((sum, { next }) => sum + next.length, 0)),
    maxTokensInPlace: Math.max(0, ...graph.map(({ marking }) => Math.max(...marking))),
    maxTokensInMarking: Math.max(...graph.map(({ marking }) => marking.reduce((sum, tokens) => sum + tokens, 0))),
  };
}

/** The common properties of a net that completes in `final`. `tasks` lists each task's starting transitions. */
export function propertiesOf(net, graph, final, tasks = net.transitions.map((_, transition) => [transition])) {
  const isFinal = (marking) => String(marking) === String(final);
  const starts = (task) => (marking) => task.some((transition) => isEnabled(net, marking, transition));
  const completing = leadingTo(graph, isFinal);
  const proper = graph.every(({ marking }) => isFinal(marking) || !covers(marking, final));
  const noneDead = tasks.every((task) => graph.some(({ marking }) => starts(task)(marking)));
  return {
    sound: completing.size === graph.length && proper && noneDead,
    "option-to-complete": completing.size === graph.length,
    "proper-completion": proper,
    "no-dead-tasks": noneDead,
    "no-deadlock": graph.every(({ marking, next }) => next.length > 0 || isFinal(marking)),
    safe: graph.every(({ marking }) => marking.every((tokens) => tokens <= 1)),
    live: tasks.every((task) => leadingTo(graph, starts(task)).size === graph.length),
    "weakly-sound": graph.some(({ marking }) => covers(marking, final)) && proper && noneDead,
  };
}

export const covers = (marking, other) => other.every((tokens, place) => marking[place] >= tokens);

/** The minimal markings from which `target` can be covered, for transitions that consume, reset and produce. */
export function basisOf(transitions, target) {
  let basis = [target];
  for (const todo = [target]; todo.length > 0;) {
    const after = todo.shift();
    if (!basis.includes(after)) continue;
    for (const { consume, produce, reset = [] } of transitions) {
      const before = after.slice();
      for (const { place, weight } of produce) before[place] = Math.max(0, before[place] - weight);
      if (reset.some((place) => before[place] > 0)) continue;
      for (const { place, weight } of consume) before[place] += weight;
      if (basis.some((known) => covers(before, known))) continue;
      basis = [...basis.filter((known) => !covers(known, before)), before];
      todo.push(before);
    }
  }
  return basis;
}

const basesByNet = new WeakMap();

// YAWL's rule: without this join, and with the other OR-joins read as XOR-joins, could an empty input be marked while
// the marked ones stay so?
function mustWait(net, marking, join) {
  if (!basesByNet.has(net)) basesByNet.set(net, new Map());
  const bases = basesByNet.get(net);
  const inputs = net.transitions[join].orJoin;
  const once = (places) => places.map((place) => ({ place, weight: 1 }));
  const others = () =>
    net.transitions.flatMap(({ consume, produce, reset, orJoin, orSplit = [] }, index) => {
      const ways = orJoin ? orJoin.map((place) => [...consume, ...once([place])]) : [consume];
      return index === join
        ? []
        : ways.map((way) => ({ consume: way, reset, produce: [...produce, ...once(orSplit)] }));
    });
  return inputs.some((awaited) => {
    if (marking[awaited] > 0) return false;
    const target = marking.map((tokens, place) => Number(place === awaited || (tokens > 0 && inputs.includes(place))));
    const key = `${join}:${target}`;
    if (!bases.has(key)) bases.set(key, basisOf(others(), target));
    return bases.get(key).some((least) => covers(marking, least));
  });
}

/** Those that `propertiesOf` decides. */
export const PROPERTY_NAMES = [
  "sound",
  "option-to-complete",
  "proper-completion",
  "no-dead-tasks",
  "no-deadlock",
  "safe",
  "live",
  "weakly-sound",
];
