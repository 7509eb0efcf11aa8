// A plain judge of soundness. Unlike the net oracle, it lets OR-joins look ahead by a forward search that may give up,
// and so takes a bounded time on each of a great many nets.
import { valueIn } from "../support/net-oracle.js";

const MOST_MARKINGS = 300;

class TooLarge extends Error {}

const placesOf = (arcs) => arcs.map(({ place }) => place);
const subsetsOf = (places) => places.reduce((all, place) => [...all, ...all.map((some) => [...some, place])], [[]]);

function after(marking, taken, reset = [], given) {
  const next = marking.slice();
  for (const place of taken) next[place]--;
  for (const place of reset) next[place] = 0;
  for (const place of given) next[place]++;
  return next;
}

/** Yields each marking that `successorsOf` leads to, with the nodes that lead straight to it. */
function* search(start, successorsOf) {
  const nodes = new Map([[String.fromCharCode(...start), { marking: start, previous: [] }]]);
  for (const node of nodes.values()) {
    yield node;
    for (const marking of successorsOf(node.marking)) {
      const key = String.fromCharCode(...marking);
      if (!nodes.has(key)) nodes.set(key, { marking, previous: [] });
      nodes.get(key).previous.push(node);
    }
    if (nodes.size > MOST_MARKINGS) throw new TooLarge();
  }
}

/** Whether, without this join and with the others as XOR-joins, an empty input can be marked beside the marked ones. */
function mustWait(steps, join, start) {
  const held = join.orJoin.filter((place) => start[place] > 0);
  if (held.length === join.orJoin.length) return false;
  const successorsOf = (marking) => {
    const successors = [];
    for (const step of steps) {
      if (step === join) continue;
      for (const taken of step.ways) {
        if (taken.every((place) => marking[place] > 0))
          successors.push(after(marking, taken, step.reset, step.outputs));
      }
    }
    return successors;
  };
  for (const { marking } of search(start, successorsOf)) {
    const marked = join.orJoin.filter((place) => marking[place] > 0);
    if (marked.length > held.length && held.every((place) => marking[place] > 0)) return true;
  }
  return false;
}

function semanticsOf({ transitions }) {
  const steps = transitions.map(({ consume, produce, reset, orJoin, orSplit }) => ({
    orJoin,
    reset,
    ways: orJoin?.map((place) => [place]) ?? [placesOf(consume)],
    outputs: orSplit ?? placesOf(produce),
    choices: orSplit ? subsetsOf(orSplit).slice(1) : [placesOf(produce)],
    hasFired: false,
  }));
  const successorsOf = (marking) => {
    const isMarked = (place) => marking[place] > 0;
    const successors = [];
    for (const step of steps) {
      const taken = step.orJoin?.filter(isMarked) ?? step.ways[0];
      if (step.orJoin ? taken.length === 0 || mustWait(steps, step, marking) : !taken.every(isMarked)) continue;
      step.hasFired = true;
      for (const given of step.choices) successors.push(after(marking, taken, step.reset, given));
    }
    return successors;
  };
  return { steps, successorsOf };
}

/** Whether each step of a Report's witness is a firing of the net. */
export function replays(net, { initial, steps }) {
  const { successorsOf } = semanticsOf(net);
  const markingOf = (tokens) => net.places.map(({ id }) => tokens[id] ?? 0);
  const markings = [initial, ...steps.map(({ tokens }) => tokens)].map(markingOf);
  const follows = (marking, index) => successorsOf(markings[index]).map(String).includes(String(marking));
  return String(markings[0]) === String(net.initial) && markings.slice(1).every(follows);
}

/** The parts of soundness of a model whose arcs weigh 1, or undefined if it has too many markings. */
export function judge({ net, completion, tasks }) {
  try {
    const { steps, successorsOf } = semanticsOf(net);
    const nodes = [...search(net.initial, successorsOf)];
    const { final } = completion;
    const isComplete = ({ marking }) =>
      final ? marking.every((tokens, place) => tokens === final[place]) : valueIn(net, marking, completion.complete);
    const isImproper = (node) =>
      final ? node.marking[final.indexOf(1)] > 0 && !isComplete(node) : valueIn(net, node.marking, completion.improper);
    const completing = new Set(nodes.filter(isComplete));
    for (const { previous } of completing) for (const node of previous) completing.add(node);
    const completes = completing.size === nodes.length;
    const noneDead = tasks.every(({ starts }) => starts.some((start) => steps[start].hasFired));
    const safe = nodes.every(({ marking }) => marking.every((tokens) => tokens <= 1));
    const proper = !nodes.some(isImproper);
    const ends = nodes.some(({ marking }) => valueIn(net, marking, completion.ended));
    const moving = new Set(nodes.flatMap(({ previous }) => previous));
    const neverStuck = nodes.every((node) => moving.has(node) || isComplete(node));
    return { sound: completes && noneDead && proper, completes, noneDead, safe, proper, ends, neverStuck };
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}
