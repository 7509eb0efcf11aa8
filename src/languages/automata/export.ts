// What the writers of timed notations share.
import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import { contains } from "../../engines/timed/clauses.js";
import type { TimedModel } from "../../engines/timed/model.js";
import type { Network } from "../../engines/timed/network.js";
import type { Contents } from "../notation.js";

export function timedModelOf(contents: Contents, title: string): Promise<TimedModel> {
  if (!contents.timed) throw new InputError(`only a timed model or a BPMN diagram can be written as ${title}`);
  return contents.timed();
}

/** The invariants, conditions of urgency and guards of a network. */
export function conditionsIn({ automata }: Network): Expression[] {
  const ofLocations = automata.flatMap(({ locations }) =>
    locations.flatMap(({ invariant, urgent }) => [invariant, urgent]),
  );
  const guards = automata.flatMap(({ edges }) => edges.map(({ guard }) => guard));
  return [...ofLocations, ...guards].filter((condition) => condition !== undefined);
}

export function demandWholeTimes(network: Network, title: string): void {
  const isFraction = (node: Expression): boolean => node.kind === "literal" && !Number.isInteger(node.value);
  if (conditionsIn(network).some((condition) => contains(condition, isFraction))) {
    throw new InputError(`${title} takes only whole times; state them in a finer unit`);
  }
}
