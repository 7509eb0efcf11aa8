// Cuts a run off where an element could mix up two instances of its pool, since they share the places of the net.
import { allOf, anyOf, bool, type Expression, not } from "../../base/expression.js";
import { checkModel } from "../../engines/nets/checking/check.js";
import { enabled, marked } from "../../engines/nets/conditions.js";
import type { Obligation } from "../../engines/nets/model.js";
import { type Arc, arcsTo } from "../../engines/nets/net.js";
import type { Context } from "../../runtime/platform.js";
import { mention } from "./diagram.js";
import { findingAt } from "./explain/finding.js";
import { isToken, type Lowered, OVERFLOW, type PlaceRole } from "./lower/lowered.js";
import { mixersIn } from "./lower/mixing.js";
import { netModelOf } from "./model.js";

export async function cutOffMixing(lowered: Lowered, context: Context): Promise<void> {
  const { graph, net, placeRoles, transitionRoles } = lowered;
  for (const process of graph.diagram.processes) {
    const mixers = graph.isRestartable(process) ? mixersIn(graph, process) : [];
    if (mixers.length === 0) continue;
    const tokens = placeRoles.flatMap((role, place) => (role.process === process && isToken(role.kind) ? [place] : []));
    const isActive = anyOf(tokens.map(marked));
    const own = [...transitionRoles.keys()].filter((index) => transitionRoles[index].process === process);
    const starts = own.filter((index) => startsInstance(lowered, index));
    if (await isUnreachable(lowered, allOf([isActive, anyOf(starts.map(enabled))]), context)) continue;

    const overlap = placeFor(lowered, { kind: "instances", element: process }, `${process}.overlap`);
    const cut = placeFor(lowered, { kind: "overflow", element: OVERFLOW.id }, OVERFLOW.id);
    for (const index of own) {
      const transition = net.transitions[index];
      const {
        id,
        name,
        element,
        line,
        consume,
        produce,
        inhibit = [],
        reset = [],
        guard = bool(true),
        orJoin,
      } = transition;
      const { node, passes = [] } = transitionRoles[index];
      if (starts.includes(index)) {
        transition.reset = [...reset, overlap];
        const overlapping = { guard: allOf([guard, isActive]), produce: [...produce, ...arcsTo([overlap])] };
        net.transitions.push({ ...transition, ...overlapping, id: `${id}.overlap` });
        transitionRoles.push(transitionRoles[index]);
        transition.guard = allOf([guard, not(isActive)]);
      } else if ([node, ...passes].some((each) => mixers.includes(each))) {
        // An inclusive join also mixes them by waiting.
        const isDue = allOf([marked(overlap), orJoin ? anyOf(orJoin.map(marked)) : guard]);
        const cutting = { guard: isDue, reset: [...net.places.keys()], produce: arcsTo([cut]) };
        net.transitions.push({ id: `${id}.overlap`, name, element, line, consume, inhibit, ...cutting });
        transitionRoles.push({ node, role: "internal", process });
        transition.inhibit = [...inhibit, ...arcsTo([overlap])];
      }
    }
    const message = `two instances of a pool can run at once, and runs in which an element such as ${mention(mixers[0])} could mix them up are not followed`;
    lowered.approximations.push({ message, fewerRuns: true });
  }
}

function startsInstance({ graph, net, placeRoles, transitionRoles }: Lowered, transition: number): boolean {
  const { node, process } = transitionRoles[transition];
  const { consume, produce } = net.transitions[transition];
  const holdsToken = ({ place }: Arc): boolean =>
    placeRoles[place].process === process && isToken(placeRoles[place].kind);
  return node.container === process && graph.isStarter(node) && !consume.some(holdsToken) && produce.some(holdsToken);
}

function placeFor({ net, placeRoles }: Lowered, role: PlaceRole, id: string): number {
  const found = net.places.findIndex((place) => place.id === id);
  if (found >= 0) return found;
  net.initial.push(0);
  placeRoles.push(role);
  return net.places.push({ id, name: id, element: role.element }) - 1;
}

async function isUnreachable(lowered: Lowered, target: Expression, context: Context): Promise<boolean> {
  const obligation: Obligation = {
    goal: { kind: "reach", target },
    expected: false,
    finding: () => findingAt("overlapping-instances", "two instances of a pool can overlap", []),
  };
  const model = {
    ...netModelOf(lowered),
    properties: { apart: { obligations: () => [obligation] } },
    qualify: undefined,
  };
  const { results } = await checkModel(model, ["apart"], {}, context);
  return results[0].verdict === "holds";
}
