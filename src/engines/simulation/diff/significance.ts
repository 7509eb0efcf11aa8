// Tests of whether two logs differ by more than chance.
import { welch } from "../estimation/welch.js";
import { type Behaviour, type Departures, keyOf, type Link, type Usage } from "./behaviour.js";

/** Terms below this share of the likeliest outcome add nothing to a sum of probabilities. */
const NEGLIGIBLE = 1e-300;

/** Fisher's exact test: the chance that the first of two samples gets at least `hits` of all `hits + otherHits`. */
export function fisherTail(hits: number, size: number, otherHits: number, otherSize: number): number {
  const all = hits + otherHits;
  const ratio = (count: number): number =>
    ((all - count) * (size - count)) / ((count + 1) * (otherSize - all + count + 1));
  const likeliest = Math.floor(((all + 1) * (size + 1)) / (size + otherSize + 2));
  let [total, tail] = [0, 0];
  const add = (count: number, weight: number): void => {
    total += weight;
    if (count >= hits) tail += weight;
  };
  for (let count = likeliest, weight = 1; weight > NEGLIGIBLE; weight *= ratio(count++)) add(count, weight);
  for (let count = likeliest - 1, weight = 1 / ratio(count); weight > NEGLIGIBLE; weight /= ratio(--count)) {
    if (count < Math.max(0, all - otherSize)) break;
    add(count, weight);
  }
  return tail / total;
}

/**
 * The p-value for a change in the probability of an edge, given that its source is left. Events of one case depend on
 * each other, so Welch's test takes whole cases as its units. That is weak on few events, so Fisher's must agree.
 */
export function changePValue(first: [Usage, Departures], second: [Usage, Departures]): number {
  const [[one, oneSource], [other, otherSource]] = [first, second];
  if (oneSource.cases < 2 || otherSource.cases < 2) return 1;
  const more = fisherTail(one.count, oneSource.count, other.count, otherSource.count);
  const fewer = fisherTail(other.count, otherSource.count, one.count, oneSource.count);
  const byEvents = Math.min(1, 2 * more, 2 * fewer);
  const [left, right] = [first, second].map(([{ count, squares, products }, source]) => {
    const mean = count / source.count;
    const residuals = Math.max(0, squares - 2 * mean * products + mean * mean * source.squares);
    return { mean, count: source.cases, variance: (residuals * source.cases) / (source.cases - 1) / source.count ** 2 };
  });
  if (left.variance + right.variance > 0) return Math.max(byEvents, welch(left, right, 0.5).pValue);
  // The cases of each log all agree. The chance of that split is the best evidence that whole cases can give.
  return Math.max(byEvents, Math.min(1, 2 * fisherTail(left.count, left.count, 0, right.count)));
}

/** The chance that one side lacks an edge which is as likely there as in the other, by cases and by events alike. */
export function absencePValue(edge: Link, having: Behaviour, lacking: Behaviour): number {
  const usage = having.edges.get(keyOf(edge));
  const [source, otherSource] = [having, lacking].map(({ departures }) => departures.get(edge.from));
  if (!usage || !source || !otherSource) return 1;
  return Math.max(
    fisherTail(usage.cases.length, having.cases, 0, lacking.cases),
    fisherTail(usage.count, source.count, 0, otherSource.count),
  );
}

/** Holm's adjustment: rejecting where it is below alpha raises any false alarm with a chance below alpha. */
export function holm(pValues: number[]): number[] {
  const adjusted = pValues.slice();
  let highest = 0;
  [...pValues.keys()]
    .sort((left, right) => pValues[left] - pValues[right])
    .forEach((index, rank) => {
      adjusted[index] = highest = Math.min(1, Math.max(highest, (pValues.length - rank) * pValues[index]));
    });
  return adjusted;
}
