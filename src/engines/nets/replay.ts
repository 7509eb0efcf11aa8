import type { Step, Witness } from "../../base/report.js";
import { type Firing, type Marking, type Net, outputsOf, type Run, type Transition } from "./net.js";

/** The marking after one step of a run. The transition must be enabled. */
export function fire(net: Net, marking: Marking, firing: Firing): Marking {
  return fireInPlace(net, marking.slice(), firing);
}

/** As `fire`, but changes the marking that it is given. */
export function fireInPlace(net: Net, marking: Marking, { transition, outputs }: Firing): Marking {
  const { consume, orJoin, transfer, reset, produce } = net.transitions[transition];
  for (let arc = 0; arc < consume.length; arc++) marking[consume[arc].place] -= consume[arc].weight;
  if (orJoin) for (const place of orJoin) if (marking[place] > 0) marking[place]--;
  const transferred = transfer?.map(({ from }) => marking[from]);
  if (reset) for (const place of reset) marking[place] = 0;
  transfer?.forEach(({ to }, index) => (marking[to] += transferred![index]));
  for (let arc = 0; arc < produce.length; arc++) marking[produce[arc].place] += produce[arc].weight;
  if (outputs) for (const place of outputs) marking[place]++;
  return marking;
}

/** Every marking of a run, the first included. */
export function* markingsOf(net: Net, run: Run): Generator<Marking> {
  let marking = run.initial ?? net.initial;
  yield marking;
  for (const firing of run.firings) yield (marking = fire(net, marking, firing));
}

export function lastMarking(net: Net, run: Run): Marking {
  return run.firings.reduce(
    (marking, firing) => fireInPlace(net, marking, firing),
    (run.initial ?? net.initial).slice(),
  );
}

/** Tokens by the id of the element that shows them. All that are marked must be among `places`. */
export function tokensByElement(
  net: Net,
  marking: Marking,
  places: number[] = [...marking.keys()],
): Record<string, number> {
  const tokens = new Map<string, number>();
  for (const place of places) {
    if (marking[place] === 0) continue;
    const { id, element = id } = net.places[place];
    tokens.set(element, (tokens.get(element) ?? 0) + marking[place]);
  }
  return Object.fromEntries(tokens);
}

/** In a longer run, only the last step shows its tokens. */
const MOST_STEPS_WITH_TOKENS = 2000;
/** Once the steps have shown this many marked places in all, only the last shows more. */
const MOST_PLACES_SHOWN = 200_000;

/** A run in the user's own terms. */
export function witnessOf(net: Net, run: Run, loopFrom?: number): Witness {
  const { initial = net.initial, firings } = run;
  const marking = initial.slice();
  let marked = [...marking.keys()].filter((place) => marking[place] > 0);
  let shown = 0;
  const tokensAfter = (transition: Transition, isLast: boolean): Step["tokens"] => {
    if (firings.length > MOST_STEPS_WITH_TOKENS || shown > MOST_PLACES_SHOWN)
      return isLast ? tokensByElement(net, marking) : undefined;
    marked = marked
      .concat(outputsOf(transition))
      .sort((one, other) => one - other)
      .filter((place, index, all) => marking[place] > 0 && place !== all.at(index + 1));
    shown += marked.length;
    return tokensByElement(net, marking, marked);
  };
  const steps = firings.map((firing, index): Step => {
    const transition = net.transitions[firing.transition];
    const { id, element = id, name, minor } = transition;
    fireInPlace(net, marking, firing);
    const tokens = tokensAfter(transition, index === firings.length - 1);
    return { label: name, element, ...(minor && { minor }), ...(tokens && { tokens }) };
  });
  return { initial: tokensByElement(net, initial), steps, ...(loopFrom !== undefined && { loopFrom }) };
}
