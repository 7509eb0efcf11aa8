// Adds times to a diagram's net. A timed step happens when the token on one place has reached an age within its span.
import { InputError } from "../../../base/errors.js";
import { binary, type Expression, int, variable } from "../../../base/expression.js";
import type { Arc, Transition } from "../../../engines/nets/net.js";
import { type Span, UNKNOWN } from "../../automata/times.js";
import { needsClock } from "../../ddlotos/configurations.js";
import { type FlowNode, isActivity, mention } from "../diagram.js";
import type { Lowered, PlaceRole, TransitionRole } from "../lower/lowered.js";
import type { Time } from "./times.js";

export interface TimedNet {
  /** Those of the net, and then some of its own. */
  places: (PlaceRole & { initial: number })[];
  steps: TimedStep[];
  /** By place, the steps that take a token from it. */
  takers: TimedStep[][];
}

/** A transition without OR-joins and OR-splits. A place is named once for each token. */
export interface TimedStep {
  node: FlowNode;
  /** "work" is the part of a task that comes before it waits for a message. */
  role: TransitionRole["role"] | "work";
  process?: string;
  passes?: FlowNode[];
  minor?: boolean;
  take: number[];
  give: number[];
  reset: number[];
  transfer: { from: number; to: number }[];
  tests: Expression[];
  /** Without one, it is as urgent as the options say. */
  window?: { span: Span; place?: number };
  /** For a timer, the place whose token waits for it. */
  armedBy?: number;
  /** For the timer of an event sub-process: that what it lies in still holds a token. */
  isActive?: Expression;
}

const MOST_OPTIONAL_FLOWS = 10;
const AT_ONCE: Span = { least: 0, most: 0 };

export function timedNetOf(
  lowered: Lowered,
  times: Map<FlowNode, Time>,
  { isOpen, isLazy }: { isOpen: boolean; isLazy: boolean },
): TimedNet {
  const { net, placeRoles, transitionRoles } = lowered;
  const places = placeRoles.map((role, place) => ({ ...role, initial: net.initial[place] }));
  /** The places that are added, each for the place whose token it tells more about. */
  const companions = new Map<number, number>();
  const work: TimedStep[] = [];
  const companionOf = (place: number): number => {
    if (!companions.has(place)) companions.set(place, places.push({ ...places[place], kind: "armed", initial: 0 }) - 1);
    return companions.get(place)!;
  };

  const asTimer = (step: TimedStep, armedBy: number, { span, occurrences = 1 }: Time): TimedStep => {
    const once = step.take.find((place) => places[place].kind === "armed" && place !== armedBy);
    const timed = { ...step, armedBy, window: { span, place: once ?? armedBy } };
    if (once === undefined || occurrences === 1) return timed;
    if (occurrences === Infinity) return { ...timed, give: [...step.give, once] };
    const fired = companionOf(once);
    places[fired].kind = "instances";
    return { ...timed, give: [...step.give, once, fired], tests: [...step.tests, count(fired, "<", occurrences)] };
  };

  const asFinish = (step: TimedStep, waits: boolean, span: Span): TimedStep => {
    const active = step.take.find(
      (place) => places[place].element === step.node.id && places[place].kind.startsWith("run"),
    )!;
    const window = { span, place: active };
    if (!waits || !needsClock(span)) return { ...step, window };
    if (!companions.has(active)) {
      const tests = [count(active, ">", 0), count(companionOf(active), "==", 0)];
      work.push({
        ...step,
        role: "work",
        take: [],
        give: [companionOf(active)],
        reset: [],
        transfer: [],
        tests,
        window,
      });
    }
    return { ...step, take: [...step.take, companionOf(active)] };
  };

  const steps = net.transitions.flatMap((transition, index) => {
    const { node, role, process, external, receives, passes } = transitionRoles[index];
    const takes = (kind: PlaceRole["kind"]): boolean =>
      transition.consume.some(({ place }) => places[place].kind === kind);
    // Neither a pool's first start nor the plain start event of a sub-process waits for the environment.
    const starts = takes("unstarted") || (node.kind === "start" && !external?.trigger && takes("waiting"));
    const trigger = starts ? undefined : external && (external.trigger?.kind ?? "message");
    if (!isOpen && (trigger === "message" || trigger === "signal")) return [];
    const time = times.get(node);
    return plainSteps(transition, { node, role, process, passes }, places).map((plain) => {
      // All else waits while a signal or an ordered message is on its way, so it must not linger.
      if (isLazy && (takes("signal") || takes("posted"))) return { ...plain, window: { span: AT_ONCE } };
      // An event-based gateway itself steps only into a branch whose event is not drawn.
      const step = trigger || node.kind === "event-based" ? { ...plain, window: { span: UNKNOWN } } : plain;
      if (trigger === "timer" && time && external!.armedBy !== undefined)
        return { ...asTimer(step, external!.armedBy, time), isActive: transition.guard };
      return role === "finish" && time ? asFinish(step, Boolean(external ?? receives), time.span) : step;
    });
  });
  for (const step of steps) {
    for (const [place, companion] of companions) {
      const leaves = step.reset.includes(place) || (step.take.includes(place) && !step.give.includes(place));
      if (leaves && !step.take.includes(companion)) step.reset = [...step.reset, companion];
    }
  }
  const takers = places.map((): TimedStep[] => []);
  for (const step of steps) for (const place of new Set(step.take)) takers[place].push(step);
  return { places, steps: [...steps, ...work], takers };
}

/** Whether the step is the one in which a token is through with the step's node, after all its runs. */
export function isLast({ node, role, take }: TimedStep, { places }: TimedNet): boolean {
  if (!isActivity(node)) return role === "whole";
  return take.some((place) => places[place].kind === "running" && places[place].element === node.id);
}

// A token that is only read stays where it is, and so keeps its age.
function plainSteps(
  transition: Transition,
  origin: Pick<TimedStep, "node" | "role" | "process" | "passes">,
  places: PlaceRole[],
): TimedStep[] {
  const { consume, produce, reset = [], transfer = [], inhibit = [], guard, orJoin, orSplit, minor } = transition;
  const [taken, given] = [tokensOf(consume), tokensOf(produce)];
  const read = taken.filter(
    (place) => given.includes(place) && !reset.includes(place) && places[place].kind !== "flow",
  );
  const tests = [
    ...read.map((place) => count(place, ">", 0)),
    ...inhibit.map(({ place, weight }) => (weight === 1 ? count(place, "==", 0) : count(place, "<", weight))),
    ...(guard ? [guard] : []),
  ];
  if ((orJoin?.length ?? 0) + (orSplit?.length ?? 0) > MOST_OPTIONAL_FLOWS) {
    const { line, id } = origin.node;
    throw new InputError(
      `${mention(origin.node)} has more than ${MOST_OPTIONAL_FLOWS} optional flows, too many for a timed check`,
      { line, element: id },
    );
  }
  const moved = (tokens: number[]): number[] => tokens.filter((place) => !read.includes(place));
  return subsetsOf(orJoin).flatMap((inputs) => {
    const empty = (orJoin ?? []).filter((place) => !inputs.includes(place)).map((place) => count(place, "==", 0));
    const take = [...moved(taken), ...inputs];
    return subsetsOf(orSplit).map((outputs) => ({
      ...origin,
      minor,
      take,
      give: [...moved(given), ...outputs],
      reset,
      transfer,
      tests: [...tests, ...empty],
    }));
  });
}

/** The non-empty subsets, or one empty one if there is no choice to make. */
function subsetsOf(places: number[] | undefined): number[][] {
  if (!places) return [[]];
  return Array.from({ length: 2 ** places.length - 1 }, (_, mask) =>
    places.filter((_place, bit) => ((mask + 1) >> bit) & 1),
  );
}

function tokensOf(arcs: Arc[]): number[] {
  return arcs.flatMap(({ place, weight }) => new Array<number>(weight).fill(place));
}

function count(place: number, comparison: "<" | ">" | "==", tokens: number): Expression {
  return binary(comparison, variable(place), int(tokens));
}
