import { enablingOf, holdsIn } from "../conditions.js";
import type { Firing, Marking, Net } from "../net.js";
import { fire } from "../replay.js";
import type { Derivation } from "./search.js";
import type { Demand } from "./upward.js";

/** The least initial marking from which a derivation can start. */
export function startOf(net: Net, { from }: Derivation): Marking {
  return net.initial.map((tokens, place) => Math.max(tokens, from.get(place) ?? 0));
}

/** Follows a derivation in the net itself, for as long as the net allows its steps. */
export function* realise(net: Net, derivation: Derivation): Generator<{ firing: Firing; marking: Marking }> {
  let marking = startOf(net, derivation);
  for (const { rule, to } of derivation.steps) {
    if (!holdsIn(net, marking, enablingOf(net.transitions[rule.transition]))) return;
    const firing = firingTowards(net, marking, rule.transition, to);
    marking = fire(net, marking, firing);
    yield { firing, marking };
  }
}

// An OR-split starts only the branches that are needed, since an OR-join would wait for the others.
function firingTowards(net: Net, marking: Marking, transition: number, wanted: Demand): Firing {
  const { orSplit } = net.transitions[transition];
  if (!orSplit) return { transition };
  const without = fire(net, marking, { transition });
  const outputs = orSplit.filter((place) => without[place] < (wanted.get(place) ?? 0));
  return { transition, outputs: outputs.length > 0 ? outputs : orSplit.slice(0, 1) };
}
