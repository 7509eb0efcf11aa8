// Too many tokens: the split that made them, and the merge that should have joined them.
import type { Finding } from "../../../base/report.js";
import { holdsIn } from "../../../engines/nets/conditions.js";
import type { Marking, Run } from "../../../engines/nets/net.js";
import { markingsOf, witnessOf } from "../../../engines/nets/replay.js";
import type { FlowNode, SequenceFlow } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import { isToken, type Lowered } from "../lower/lowered.js";
import { findingAt } from "./finding.js";

/** One step in the life of a token: the firing that passed it on, and the tokens that this firing took. */
interface Passing {
  node: FlowNode;
  step: number;
  from: Passing[];
}

/** The tokens on each place at the end of a run, with their histories. The oldest token of a place moves first. */
function tokensAfter({ net, placeRoles, transitionRoles }: Lowered, run: Run): Passing[][] {
  const tokens: Passing[][] = net.places.map(() => []);
  run.firings.forEach(({ transition, outputs = [] }, step) => {
    const { consume, orJoin = [], reset = [], produce } = net.transitions[transition];
    const taken = [...consume.map(({ place }) => place), ...orJoin];
    const from = taken
      .filter((place) => isToken(placeRoles[place].kind))
      .flatMap((place) => tokens[place].shift() ?? []);
    const passing = { node: transitionRoles[transition].node, step, from };
    for (const place of reset) tokens[place] = [];
    for (const place of [...produce.map((arc) => arc.place), ...outputs]) tokens[place].push(passing);
  });
  return tokens;
}

function historyOf(token: Passing): Passing[] {
  const history = new Set([token]);
  for (const { from } of history) for (const earlier of from) history.add(earlier);
  return [...history].sort((left, right) => left.step - right.step);
}

/** Why two tokens came to one place. `effect` ends the sentence if no single merge is to blame. */
function causeOf(graph: DiagramGraph, [first, second]: Passing[], effect: string): Finding {
  const [one, other] = [historyOf(first), historyOf(second)];
  const inOther = new Set(other);
  const shared = new Set(one.filter((passing) => inOther.has(passing)));
  const split = [...shared].at(-1)?.node;
  if (!split) {
    const start = other[0].node;
    const message = `${graph.describe(start)} can start an instance while another is still running, so ${effect}`;
    return findingAt("overlapping-instances", message, [start]);
  }
  const [left, right] = [one, other].map((history) =>
    history.filter((passing) => !shared.has(passing)).map(({ node }) => node),
  );
  const repeats = split.kind !== "boundary" && [...left, ...right].some((node) => node === split && graph.forks(node));
  if (repeats) {
    const message = `${graph.describe(split)} starts a new branch on every round of a loop, and nothing waits for the last one`;
    return findingAt("split-in-loop", message, [split]);
  }
  const merge = left.find((node) => right.includes(node));
  const splitting = splittingOf(graph, split);
  if (!merge) return findingAt("missing-join", `${splitting}, so ${effect}`, [split]);
  const merging =
    merge.kind === "end" ? "is reached by each of them" : "lets each of them through without waiting for the others";
  return findingAt("missing-join", `${splitting}, but ${graph.describe(merge)} ${merging}`, [merge, split]);
}

function splittingOf(graph: DiagramGraph, split: FlowNode): string {
  if (graph.lacksInput(split)) return "without a start event, several nodes start at once";
  if (split.attachedTo !== undefined && !split.interrupts) {
    return `${graph.describe(split)} starts a branch each time, while ${graph.describe(graph.node(split.attachedTo))} goes on`;
  }
  const flows = graph.outgoing(split.id);
  const takesAll =
    split.kind !== "inclusive" && split.kind !== "complex" && !flows.some(({ conditional }) => conditional);
  return `${graph.describe(split)} ${takesAll ? "starts" : "can start"} several branches`;
}

/** Why a place holds two tokens at the end of a run. */
function explainExcess(lowered: Lowered, run: Run, place: number, effect: string): Finding | undefined {
  const tokens = tokensAfter(lowered, run)[place];
  if (tokens.length < 2) return undefined;
  return { ...causeOf(lowered.graph, tokens.slice(-2), effect), witness: witnessOf(lowered.net, run) };
}

/** The first flow to hold two tokens in a run, with the run up to there. */
function firstCrowding({ net, placeRoles }: Lowered, run: Run): { run: Run; place: number } | undefined {
  let length = 0;
  for (const marking of markingsOf(net, run)) {
    const place = marking.findIndex((count, each) => count > 1 && placeRoles[each].kind === "flow");
    if (place >= 0) return { run: { firings: run.firings.slice(0, length) }, place };
    length++;
  }
  return undefined;
}

export function explainUnsafe(lowered: Lowered, run: Run): Finding | undefined {
  const { graph, placeRoles } = lowered;
  const crowding = firstCrowding(lowered, run);
  if (!crowding) return undefined;
  const flow: SequenceFlow = graph.flows.get(placeRoles[crowding.place].element)!;
  const effect = `two tokens can wait before ${graph.describe(graph.node(flow.target))}`;
  const finding = explainExcess(lowered, crowding.run, crowding.place, effect);
  return finding && { ...finding, elements: [...finding.elements, flow.id] };
}

export function explainEndedTwice(lowered: Lowered, run: Run, marking: Marking): Finding | undefined {
  const { graph, net, endedTwice } = lowered;
  const twice = endedTwice.find(({ condition }) => holdsIn(net, marking, condition));
  if (!twice) return undefined;
  const finding = explainExcess(lowered, run, twice.count, `${graph.describe(twice.end)} is reached twice`);
  return finding && { ...finding, elements: [...new Set([...finding.elements, twice.end.id])] };
}
