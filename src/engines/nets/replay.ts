import type { Step, Witness } from "../../base/report.js";
import type { Firing, Marking, Net, Run } from "./net.js";

/** The marking after one step of a run. The transition must be enabled. */
export function fire(net: Net, marking: Marking, { transition, outputs = [] }: Firing): Marking {
  const { consume, orJoin = [], transfer = [], reset = [], produce } = net.transitions[transition];
  const next = marking.slice();
  for (const { place, weight } of consume) next[place] -= weight;
  for (const place of orJoin) if (next[place] > 0) next[place]--;
  const transferred = transfer.map(({ from }) => next[from]);
  for (const place of reset) next[place] = 0;
  transfer.forEach(({ to }, index) => (next[to] += transferred[index]));
  for (const { place, weight } of produce) next[place] += weight;
  for (const place of outputs) next[place]++;
  return next;
}

/** Every marking of a run, the first included. */
export function* markingsOf(net: Net, run: Run): Generator<Marking> {
  let marking = run.initial ?? net.initial;
  yield marking;
  for (const firing of run.firings) yield (marking = fire(net, marking, firing));
}

export function lastMarking(net: Net, run: Run): Marking {
  return run.firings.reduce((marking, firing) => fire(net, marking, firing), run.initial ?? net.initial);
}

/** Tokens by the id of the element that shows them. */
export function tokensByElement(net: Net, marking: Marking): Record<string, number> {
  const tokens = new Map<string, number>();
  marking.forEach((count, place) => {
    if (count === 0) return;
    const { id, element = id } = net.places[place];
    tokens.set(element, (tokens.get(element) ?? 0) + count);
  });
  return Object.fromEntries(tokens);
}

/** A run in the user's own terms. */
export function witnessOf(net: Net, run: Run, loopFrom?: number): Witness {
  const [initial, ...after] = Array.from(markingsOf(net, run), (marking) => tokensByElement(net, marking));
  const steps = run.firings.map(({ transition }, index): Step => {
    const { id, element = id, name, minor } = net.transitions[transition];
    return { label: name, element, ...(minor && { minor }), tokens: after[index] };
  });
  return { initial, steps, ...(loopFrom !== undefined && { loopFrom }) };
}
