// For notations that have no OR-splits, OR-joins or guards.
import { InputError } from "../../base/errors.js";
import { type Expression, flatten } from "../../base/expression.js";
import type { Problem } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import type { NetModel } from "../../engines/nets/model.js";
import { type Arc, arcsTo, type Transition } from "../../engines/nets/net.js";

const WIDEST_OR_SPLIT = 16;

/**
 * The model with a transition for each choice of an OR-split, and inhibitor arcs for guards. An OR-join that looks
 * ahead has no exact counterpart: it becomes an XOR-join, with a warning. Any other OR-join or guard is refused.
 */
export function expandChoices(model: NetModel): { model: NetModel; warnings: Problem[] } {
  const transitions: Transition[] = [];
  const copies = model.net.transitions.map((transition) => {
    const cases = joinCases(withoutGuard(transition)).flatMap(splitCases);
    const numbered = (each: Transition, index: number): Transition => ({ ...each, id: `${each.id}_${index + 1}` });
    return (cases.length > 1 ? cases.map(numbered) : cases).map((each) => transitions.push(each) - 1);
  });
  const tasks = model.tasks.map((task) => ({ ...task, starts: task.starts.flatMap((start) => copies[start]) }));
  const joins = model.net.transitions.filter(({ orJoin }) => orJoin);
  const warnings = joins.map(({ id, element = id, name, line }) => ({
    message: `the OR-join ${quoted(name)} is written as an XOR-join, which does not wait, so verdicts may differ`,
    element,
    line,
  }));
  return { model: { ...model, net: { ...model.net, transitions }, tasks, properties: undefined }, warnings };
}

function withoutGuard({ guard, ...transition }: Transition): Transition {
  if (!guard) return transition;
  const limits = new Map((transition.inhibit ?? []).map(({ place, weight }) => [place, weight]));
  for (const conjunct of flatten(guard, "&&")) limits.set(emptyPlaceOf(conjunct) ?? refuse(transition, "guard"), 1);
  return { ...transition, inhibit: Array.from(limits, ([place, weight]) => ({ place, weight })) };
}

function emptyPlaceOf(condition: Expression): number | undefined {
  if (condition.kind !== "binary" || condition.operator !== "==") return undefined;
  const [left, right] = condition.operands;
  return left.kind === "variable" && right.kind === "literal" && right.value === 0 ? left.index : undefined;
}

function joinCases({ orJoin, looksAhead, ...transition }: Transition): Transition[] {
  if (!orJoin) return [transition];
  if (!looksAhead) refuse(transition, "OR-join");
  return orJoin.map((place) => ({ ...transition, consume: [...transition.consume, ...arcsTo([place])] }));
}

function splitCases({ orSplit, ...transition }: Transition): Transition[] {
  if (!orSplit) return [transition];
  if (orSplit.length > WIDEST_OR_SPLIT) refuse(transition, `OR-split into more than ${WIDEST_OR_SPLIT} branches`);
  return Array.from({ length: 2 ** orSplit.length - 1 }, (_, index) => {
    const chosen = orSplit.filter((_, bit) => ((index + 1) >> bit) & 1);
    return { ...transition, produce: withTokensOn(chosen, transition.produce) };
  });
}

function withTokensOn(places: number[], arcs: Arc[]): Arc[] {
  const heavier = arcs.map(({ place, weight }) => ({ place, weight: weight + Number(places.includes(place)) }));
  return [...heavier, ...arcsTo(places.filter((place) => !arcs.some((arc) => arc.place === place)))];
}

function refuse({ id, element = id, name, line }: Transition, construct: string): never {
  throw new InputError(`the ${construct} of ${quoted(name)} cannot be written as arcs`, { element, line });
}
