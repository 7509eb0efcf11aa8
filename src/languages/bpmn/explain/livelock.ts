// A diagram that keeps moving and can never complete.
import type { Finding } from "../../../base/report.js";
import { listed } from "../../../base/wording.js";
import { enablingOf, holdsIn } from "../../../engines/nets/conditions.js";
import type { Marking, Run } from "../../../engines/nets/net.js";
import { fire } from "../../../engines/nets/replay.js";
import { type FlowNode, isActivity } from "../diagram.js";
import { closure } from "../graph.js";
import type { Lowered } from "../lower/lowered.js";
import { findingAt, holdersOf } from "./finding.js";
import { type Wait, waitsIn } from "./waiting.js";

const STEPS_AHEAD = 200;

/** A loop that a token cannot leave, or cannot leave without another token staying in it. */
export function explainTrap(lowered: Lowered, marking: Marking): Finding | undefined {
  const { graph, placeRoles } = lowered;
  const unstarted = placeRoles.filter(({ kind }, place) => kind === "unstarted" && marking[place] > 0);
  const starts = unstarted.flatMap(({ element }) =>
    graph.children(element).filter((node) => graph.predecessors(node).length === 0),
  );
  const trapped = closure([...holdersOf(lowered, marking), ...starts], (node) => graph.successors(node));
  const terminating = new Set(
    [...trapped]
      .filter(({ triggers }) => triggers.some(({ kind }) => kind === "terminate"))
      .map(({ container }) => container),
  );
  const mustStay = (node: FlowNode): boolean => {
    const next = graph.successors(node);
    const takesAll = graph.forks(node) && node.kind !== "inclusive";
    const stays = (each: FlowNode): boolean => trapped.has(each);
    return !terminating.has(node.container) && next.some(stays) && (takesAll || next.every(stays));
  };
  for (let size = -1; size !== trapped.size;) {
    size = trapped.size;
    for (const node of trapped) if (!mustStay(node)) trapped.delete(node);
  }
  const inside = (node: FlowNode): FlowNode[] => graph.successors(node).filter((next) => trapped.has(next));
  const entry = [...trapped].find((node) => closure(inside(node), inside).has(node));
  if (!entry) return undefined;
  const loop = [...closure([entry], inside)];
  const split = loop.find((node) => graph.forks(node) && inside(node).length < graph.successors(node).length);
  if (split) {
    const message = `${graph.describe(split)} sends a token back into its loop every time, so the loop never ends`;
    return findingAt("endless-loop", message, [split, ...loop]);
  }
  const named = loop.some(isActivity) ? loop.filter(isActivity) : loop;
  return findingAt(
    "endless-loop",
    `the loop through ${listed(named.map((node) => graph.describe(node)))} has no way out`,
    loop,
  );
}

/** Plays on fairly from a marking that is lost, and gives the nodes that come to wait for good, with the run until they do. */
export function lastingWaits(lowered: Lowered, run: Run, start: Marking): { waits: Wait[]; run: Run } {
  const { net, transitionRoles } = lowered;
  const conditions = net.transitions.map(enablingOf);
  const turns = [...net.transitions.keys()];
  const firings = [...run.firings];
  const markings = [start];
  while (markings.length <= STEPS_AHEAD) {
    const marking = markings.at(-1)!;
    const turn = turns.findIndex((transition) => holdsIn(net, marking, conditions[transition]));
    if (turn < 0) break;
    const [transition] = turns.splice(turn, 1);
    turns.push(transition);
    firings.push({ transition, outputs: net.transitions[transition].orSplit });
    markings.push(fire(net, marking, firings.at(-1)!));
  }
  const isStuck = markings.length <= STEPS_AHEAD;
  const moving = new Set(
    isStuck ? [] : firings.slice(-STEPS_AHEAD / 2).map(({ transition }) => transitionRoles[transition].node),
  );
  const isMoving = (node: FlowNode): boolean =>
    moving.has(node) ||
    (node.kind === "event-based" && lowered.graph.successors(node).some((next) => moving.has(next)));
  const waits = waitsIn(lowered, markings.at(-1)!).filter(({ node }) => !isMoving(node));
  const steps =
    markings.findLastIndex((marking) => !waits.every(({ node }) => holdersOf(lowered, marking).includes(node))) + 1;
  return { waits, run: { firings: firings.slice(0, run.firings.length + steps) } };
}
