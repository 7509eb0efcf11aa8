// A diagram's net for notations that know only arcs and a final marking.
import { InputError } from "../../base/errors.js";
import { allOf, anyOf, type Expression, not, variablesOf } from "../../base/expression.js";
import type { Problem } from "../../base/report.js";
import { checkModel } from "../../engines/nets/checking/check.js";
import { isMarking, marked } from "../../engines/nets/conditions.js";
import { completionAt } from "../../engines/nets/final-marking.js";
import type { NetModel, Obligation } from "../../engines/nets/model.js";
import { arcsTo, type Net, outputsOf, type Place, type Transition } from "../../engines/nets/net.js";
import type { Context } from "../../runtime/platform.js";
import { type Diagram, hasTrigger, mention } from "./diagram.js";
import { findingAt } from "./explain/finding.js";
import { lowerDiagram } from "./lower/index.js";
import { isToken, type Lowered, type LowerOptions } from "./lower/lowered.js";
import { netModelOf } from "./model.js";

const MOST_TURNS = 12;

/**
 * Each process ends on a sink of its own, as in a workflow net, if that is proved to mean the same as completing. If not,
 * one last transition tests that nothing is left.
 */
export async function plainNetOf(
  diagram: Diagram,
  options: LowerOptions,
  warnings: Problem[],
  context: Context,
): Promise<NetModel> {
  const signal = diagram.nodes.find(
    (node) => (node.kind === "throw" || node.kind === "end") && hasTrigger(node, "signal"),
  );
  const uncounted = lowerDiagram(diagram, { ...options, uncounted: true });
  if (signal && uncounted.placeRoles.some(({ kind }) => kind === "signal")) {
    throw new InputError(`the broadcast of ${mention(signal)} cannot be written as arcs`, {
      line: signal.line,
      element: signal.id,
    });
  }
  const sunk = withSinks(uncounted);
  const { results } = await checkModel(
    netModelOf(lowerDiagram(diagram, options)),
    ["proper-completion"],
    { mostTurns: MOST_TURNS },
    context,
  );
  if (results[0].verdict !== "holds") {
    warnings.push({
      message:
        "an end event may be reached twice, which a net tells only of its sinks, so verdicts on completion may differ",
    });
  }
  const endsOnSinks =
    results[0].verdict === "violated" || (await agreesOnCompletion(sunk, uncounted.complete, context));
  return withoutGuards(endsOnSinks && sunk.completion!.final!.includes(1) ? sunk : withClosing(uncounted));
}

function endingOn(lowered: Lowered, net: Net, sinks: Place[]): NetModel {
  const places = [...net.places, ...sinks];
  const final = places.map((_, place) => Number(place >= net.places.length));
  const initial = [...net.initial, ...sinks.map(() => 0)];
  return {
    ...netModelOf(lowered),
    net: { ...net, places, initial },
    completion: completionAt(final),
    qualify: undefined,
  };
}

function withSinks(lowered: Lowered): NetModel {
  const { net, placeRoles, transitionRoles, graph } = lowered;
  const processes: string[] = [];
  const transitions = net.transitions.map((transition, index) => {
    const { node, process } = transitionRoles[index];
    const isLast =
      node.container === process && !outputsOf(transition).some((place) => isToken(placeRoles[place].kind));
    if (!isLast) return transition;
    if (!processes.includes(process)) processes.push(process);
    return {
      ...transition,
      produce: [...transition.produce, { place: net.places.length + processes.indexOf(process), weight: 1 }],
    };
  });
  const nameOf = (process: string): string =>
    graph.diagram.pools.find((pool) => pool.process === process)?.label || process;
  return endingOn(
    lowered,
    { ...net, transitions },
    processes.map((process) => ({ id: `${process}.end`, name: `end of ${nameOf(process)}` })),
  );
}

async function agreesOnCompletion(model: NetModel, complete: Expression, context: Context): Promise<boolean> {
  const final = isMarking(model.completion!.final!);
  const never = (target: Expression): Obligation => ({
    goal: { kind: "reach", target },
    expected: false,
    finding: () => findingAt("completion", "the sinks do not tell completion", []),
  });
  const obligations = (): Obligation[] => [never(allOf([complete, not(final)])), never(model.completion!.improper)];
  const { results } = await checkModel(
    { ...model, properties: { agrees: { obligations } } },
    ["agrees"],
    { mostTurns: MOST_TURNS },
    context,
  );
  return results[0].verdict === "holds";
}

function withClosing(lowered: Lowered): NetModel {
  const { net, complete } = lowered;
  const end = net.places.length;
  const unfinished = variablesOf(complete);
  const closing: Transition = {
    id: "complete",
    name: "complete",
    consume: [],
    produce: arcsTo([end]),
    inhibit: arcsTo([...unfinished, end]),
    reset: [...net.places.keys()].filter((place) => !unfinished.has(place)),
  };
  return endingOn(lowered, { ...net, transitions: [...net.transitions, closing] }, [
    { id: "completed", name: "completed" },
  ]);
}

/** For some places, whether they are marked. */
type Case = Map<number, boolean>;

/** Splits a case into those in which a guard has the wanted value. The guards of a diagram only ask which places are marked. */
function casesOf(guard: Expression, wanted: boolean, known: Case): Case[] {
  if (guard.kind === "literal") return Boolean(guard.value) === wanted ? [known] : [];
  if (guard.kind === "unary") return casesOf(guard.operands[0], !wanted, known);
  if (guard.kind === "binary" && (guard.operator === "&&" || guard.operator === "||")) {
    const [left, right] = guard.operands;
    const decisive = guard.operator === "||";
    const byRight = casesOf(left, !decisive, known).flatMap((each) => casesOf(right, wanted, each));
    return wanted === decisive ? [...casesOf(left, wanted, known), ...byRight] : byRight;
  }
  const [place] = variablesOf(guard);
  if (known.has(place)) return known.get(place) === wanted ? [known] : [];
  return [new Map(known).set(place, wanted)];
}

const WIDEST_JOIN = 12;

/** One transition for each case of its guard and of its inclusive join. What is too large for that is left to be refused. */
function spelledOut(transition: Transition): Transition[] {
  const { guard, orJoin = [], ...plain } = transition;
  if ((!guard && orJoin.length === 0) || orJoin.length > WIDEST_JOIN) return [transition];
  const decided = orJoin.map((place) => anyOf([marked(place), not(marked(place))]));
  const condition = allOf([
    ...decided,
    ...(orJoin.length > 0 ? [anyOf(orJoin.map(marked))] : []),
    ...(guard ? [guard] : []),
  ]);
  const cases = casesOf(condition, true, new Map(plain.consume.map(({ place }) => [place, true])));
  return cases.map((known, index) => {
    const tested = [...known].filter(([place]) => !plain.consume.some((arc) => arc.place === place));
    const placesWhere = (isMarked: boolean): number[] =>
      tested.flatMap(([place, value]) => (value === isMarked ? [place] : []));
    const read = placesWhere(true).filter((place) => !orJoin.includes(place) && !plain.reset?.includes(place));
    return {
      ...plain,
      id: `${plain.id}_${index + 1}`,
      consume: [...plain.consume, ...arcsTo(placesWhere(true))],
      produce: arcsTo([...plain.produce.flatMap(({ place, weight }) => Array<number>(weight).fill(place)), ...read]),
      inhibit: arcsTo(new Set([...(plain.inhibit ?? []).map(({ place }) => place), ...placesWhere(false)])),
    };
  });
}

function withoutGuards(model: NetModel): NetModel {
  const transitions: Transition[] = [];
  const copies = model.net.transitions.map((transition) =>
    spelledOut(transition).map((each) => transitions.push(each) - 1),
  );
  const tasks = model.tasks.map((task) => ({ ...task, starts: task.starts.flatMap((start) => copies[start]) }));
  return { ...model, net: { ...model.net, transitions }, tasks };
}
