// Finds, in a run that ends badly, the step that is to blame.
import { byPlace, inputsOf, type Marking, type Net, outputsOf, type Run, type Transition } from "../net.js";
import { fireInPlace } from "../replay.js";

/** A transition that has some of its inputs and lacks others. */
export interface Wait {
  transition: number;
  has: number[];
  lacks: number[];
}

export type Cause =
  | { kind: "cancellation"; step: number; places: number[] }
  /** The step went one way, and `rival` would have gone the other. An OR-split is its own rival. */
  | { kind: "choice"; step: number; rival: number }
  | { kind: "split"; step: number };

export function waitsIn(net: Net, marking: Marking): Wait[] {
  return net.transitions.flatMap(({ consume, orJoin = [] }, transition) => {
    const has = [...consume.map(({ place }) => place), ...orJoin].filter((place) => marking[place] > 0);
    const short = consume.filter(({ place, weight }) => marking[place] < weight).map(({ place }) => place);
    const lacks = [...short, ...orJoin.filter((place) => marking[place] === 0)];
    return has.length > 0 && lacks.length > 0 ? [{ transition, has, lacks }] : [];
  });
}

/** The last step that cancelled, or steered elsewhere, a token that could have come to the places that a join lacks. */
export function whyNothingCame(
  net: Net,
  run: Run,
  { transition: join, lacks }: Wait,
  fatalStep?: number,
): Cause | undefined {
  const upstream = upstreamOf(net, lacks, join);
  const leadsThere = (places: number[]): boolean => places.some((place) => upstream.has(place));
  const marking = (run.initial ?? net.initial).slice();
  const causes: Cause[] = [];
  run.firings.forEach((firing, step) => {
    const transition = net.transitions[firing.transition];
    const { reset = [], orSplit = [], produce } = transition;
    const places = reset.filter(
      (place) => marking[place] > 0 && upstream.has(place) && !inputsOf(transition).includes(place),
    );
    if (places.length > 0) {
      causes.push({ kind: "cancellation", step, places });
    } else if (leadsThere(orSplit.filter((place) => !firing.outputs?.includes(place)))) {
      causes.push({ kind: "choice", step, rival: firing.transition });
    } else if (step === fatalStep || !leadsThere([...produce.map(({ place }) => place), ...(firing.outputs ?? [])])) {
      const rival = rivalOf(
        net,
        firing.transition,
        (other) => other === join || leadsThere(outputsOf(net.transitions[other])),
      );
      if (rival !== undefined && firing.transition !== join) causes.push({ kind: "choice", step, rival });
    }
    fireInPlace(net, marking, firing);
  });
  return causes.find(({ step }) => step === fatalStep) ?? causes.at(-1);
}

/** Another transition that wants a token that this one takes. */
export function rivalOf(
  net: Net,
  transition: number,
  accepts: (rival: number) => boolean = () => true,
): number | undefined {
  if (!consumers.has(net)) consumers.set(net, transitionsByPlace(net, inputsOf));
  return inputsOf(net.transitions[transition])
    .flatMap((place) => consumers.get(net)![place])
    .sort((one, other) => one - other)
    .find((rival) => rival !== transition && accepts(rival));
}

const consumers = new WeakMap<Net, number[][]>();

function transitionsByPlace(net: Net, placesOf: (transition: Transition) => number[]): number[][] {
  return byPlace(net.places.length, net.transitions.keys(), (index) => placesOf(net.transitions[index]));
}

// The places from which arcs lead to `places` without passing `barrier`.
function upstreamOf(net: Net, places: number[], barrier: number): Set<number> {
  const feeders = transitionsByPlace(net, outputsOf);
  const upstream = new Set(places);
  for (const place of upstream) {
    for (const feeder of feeders[place].filter((each) => each !== barrier))
      for (const input of inputsOf(net.transitions[feeder])) upstream.add(input);
  }
  return upstream;
}

/** The last step from which both a token on `first` and another on `second` descend. */
export function commonSplit(net: Net, run: Run, first: number, second: number): Cause | undefined {
  // For each place, the steps that made its newest tokens; for each step, those whose tokens it took.
  const makers = net.places.map((): number[] => []);
  const parents = run.firings.map(({ transition, outputs = [] }, step) => {
    const { produce, reset = [] } = net.transitions[transition];
    const taken = inputsOf(net.transitions[transition]).flatMap((place) => makers[place].shift() ?? []);
    for (const place of reset) makers[place] = [];
    for (const { place, weight } of produce) makers[place].push(...(weight > 1 ? [step, step] : [step]));
    for (const place of outputs) makers[place].push(step);
    return taken;
  });
  const ancestry = (step: number | undefined): Set<number> => {
    const steps = new Set(step === undefined ? [] : [step]);
    for (const known of steps) for (const parent of parents[known]) steps.add(parent);
    return steps;
  };
  const ofFirst = ancestry(makers[first].pop());
  const step = [...ancestry(makers[second].pop())].reduce(
    (last, each) => (ofFirst.has(each) ? Math.max(last, each) : last),
    -1,
  );
  return step < 0 ? undefined : { kind: "split", step };
}
