import { effectOf, type Net } from "../net.js";

/** In every reachable marking, the weighted sum of the counts is `total`. */
export interface Invariant {
  /** A place with a positive weight that no other invariant of the basis mentions, so the others determine it. */
  own: number;
  weights: Map<number, number>;
  total: number;
}

type Vector = Map<number, number>;

/** Weights stay below this, so that all arithmetic on them is exact. */
const LARGEST_WEIGHT = 2 ** 20;
/** How many entries elimination may write before it gives up. */
const MOST_WORK = 3e6;

/**
 * Linearly independent place invariants, by sparse elimination: a basis, unless the net is too large or its weights grow
 * too far. Places whose change depends on the marking or on a choice have weight 0. `cost` ranks the places that should
 * become an invariant's own, highest first.
 */
export function placeInvariants(net: Net, cost: (place: number) => number = () => 0): Invariant[] {
  const irregular = new Set(net.atLeast);
  for (const { reset = [], transfer = [], orJoin = [], orSplit = [] } of net.transitions) {
    for (const place of [...reset, ...transfer.map(({ to }) => to), ...orJoin, ...orSplit]) irregular.add(place);
  }
  // Each row is a combination of places, with what each transition does to it. A row that no transition changes is done.
  const rows = net.places.map((_, own) => ({ own, weights: new Map([[own, 1]]), changes: new Map() as Vector }));
  const alive = new Set(rows.filter(({ own }) => !irregular.has(own)));
  const changedBy = net.transitions.map((transition, index) => {
    const effect = [...effectOf(transition)].filter(([place]) => !irregular.has(place));
    for (const [place, change] of effect) rows[place].changes.set(index, change);
    return new Set(effect.map(([place]) => rows[place]));
  });

  let work = 0;
  for (const [transition, users] of changedBy.entries()) {
    const [pivot, ...others] = [...users]
      .filter((row) => alive.has(row) && row.changes.has(transition))
      .sort((a, b) => cost(a.own) - cost(b.own) || a.weights.size + a.changes.size - b.weights.size - b.changes.size);
    alive.delete(pivot);
    for (const row of others) {
      const [ours, theirs] = [row.changes.get(transition)!, pivot.changes.get(transition)!];
      const divisor = gcd(ours, theirs) * Math.sign(theirs);
      const small = [
        combine(row.weights, theirs / divisor, pivot.weights, -ours / divisor),
        combine(row.changes, theirs / divisor, pivot.changes, -ours / divisor),
      ].every(Boolean);
      if (!small) alive.delete(row);
      for (const later of pivot.changes.keys()) changedBy[later].add(row);
      work += pivot.weights.size + pivot.changes.size;
    }
    if (work > MOST_WORK) break;
  }
  return [...alive]
    .filter(({ changes }) => changes.size === 0)
    .map(({ own, weights }) => invariantOf(own, weights, net))
    .filter((invariant) => invariant !== undefined);
}

// Sets `vector` to factor * vector + otherFactor * other, and tells whether its entries stayed small.
function combine(vector: Vector, factor: number, other: Vector, otherFactor: number): boolean {
  let largest = 0;
  const put = (key: number, value: number, ...parts: number[]): void => {
    largest = Math.max(largest, Math.abs(value), ...parts.map(Math.abs));
    if (value === 0) vector.delete(key);
    else vector.set(key, value);
  };
  if (factor !== 1) for (const [key, value] of vector) put(key, value * factor);
  for (const [key, value] of other) put(key, (vector.get(key) ?? 0) + value * otherFactor, value * otherFactor);
  return largest < LARGEST_WEIGHT;
}

function invariantOf(own: number, vector: Vector, { initial }: Net): Invariant | undefined {
  const divisor = [...vector.values()].reduce(gcd, 0);
  const weights = new Map([...vector].map(([place, weight]) => [place, weight / divisor]));
  const terms = [...weights].map(([place, weight]) => weight * initial[place]);
  if (terms.reduce((sum, term) => sum + Math.abs(term), 0) > Number.MAX_SAFE_INTEGER) return undefined;
  return { own, weights, total: terms.reduce((sum, term) => sum + term) };
}

function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}

/** The most tokens that each place can hold, as far as the invariants without negative weights tell. */
export function boundsFrom(invariants: Invariant[], places: number): number[] {
  const bounds = new Array<number>(places).fill(Infinity);
  for (const { weights, total } of invariants) {
    if ([...weights.values()].some((weight) => weight < 0)) continue;
    for (const [place, weight] of weights) bounds[place] = Math.min(bounds[place], Math.floor(total / weight));
  }
  return bounds;
}
