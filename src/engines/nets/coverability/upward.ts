import type { Expression } from "../../../base/expression.js";
import { type Arc, MOST_TOKENS } from "../net.js";
import { type Alternatives, alternativesOf, type Atoms, type Inequality } from "../linear-form.js";

/** The least tokens wanted, by place. It has no zeros. */
export type Demand = Map<number, number>;

/**
 * Markings such that every marking that satisfies the condition covers one of them. The converse holds too if the
 * condition is built from lower bounds with `&&` and `||`, and takes no more than `most` markings.
 */
export function leastMarkings(condition: Expression, most: number, atoms?: Atoms): Demand[] {
  const inequality = (each: Inequality): Alternatives<Arc> => waysToMeet(each, most);
  return alternativesOf(condition, { inequality, most, atoms }).map((arcs) => {
    const demand: Demand = new Map();
    for (const { place, weight } of arcs) demand.set(place, Math.max(weight, demand.get(place) ?? 0));
    return demand;
  });
}

// The ways to reach the sum with the places of positive weight.
function waysToMeet({ weights, least }: Inequality, most: number): Alternatives<Arc> {
  if (least <= 0) return [[]];
  const terms = [...weights].filter(([, weight]) => weight > 0);
  const ways: Alternatives<Arc> = [];
  const partial = [{ arcs: [] as Arc[], first: 0, missing: least }];
  for (const { arcs, first, missing } of partial) {
    for (let index = first; index < terms.length; index++) {
      const [place, weight] = terms[index];
      const enough = Math.ceil(missing / weight);
      const fewer = index === terms.length - 1 ? 0 : enough - 1;
      if (ways.length + 1 > most || partial.length + fewer > most) return oneOfTerms(terms, most);
      ways.push([...arcs, { place, weight: Math.min(enough, MOST_TOKENS) }]);
      for (let tokens = 1; tokens <= fewer; tokens++) {
        partial.push({
          arcs: [...arcs, { place, weight: tokens }],
          first: index + 1,
          missing: missing - tokens * weight,
        });
      }
    }
  }
  return ways;
}

function oneOfTerms(terms: [place: number, weight: number][], most: number): Alternatives<Arc> {
  return terms.length > most ? [[]] : terms.map(([place]) => [{ place, weight: 1 }]);
}
