import { variablesOf } from "../../../base/expression.js";
import { effectOf, type Net, type Transition } from "../net.js";

/** How a transition uses one place. */
export interface Use {
  transition: number;
  takes: number;
  gives: number;
  raises: boolean;
  lowers: boolean;
  /** More tokens may disable it or change what it does. */
  sensitive: boolean;
  /** What it does to the count depends on the marking. */
  varies: boolean;
}

/** For each place, its uses in the order of their transitions. */
export function usesByPlace(net: Net): Use[][] {
  const uses = net.places.map((): Use[] => []);
  net.transitions.forEach((transition, index) => {
    for (const [place, use] of usesOf(transition, index)) uses[place].push(use);
  });
  return uses;
}

/** Whether the order of two uses of a place matters for a reason other than a shortage of tokens. */
export function interfere(one: Use, other: Use): boolean {
  const changes = ({ raises, lowers }: Use): boolean => raises || lowers;
  return one.varies || other.varies || (one.sensitive && changes(other)) || (other.sensitive && changes(one));
}

function usesOf(transition: Transition, index: number): Map<number, Use> {
  const { consume, produce, inhibit = [], guard, orJoin = [], orSplit = [], reset = [], transfer = [] } = transition;
  const uses = new Map<number, Use>();
  const use = (place: number): Use => {
    if (!uses.has(place)) {
      uses.set(place, {
        transition: index,
        takes: 0,
        gives: 0,
        raises: false,
        lowers: false,
        sensitive: false,
        varies: false,
      });
    }
    return uses.get(place)!;
  };
  for (const { place, weight } of consume) use(place).takes = weight;
  for (const { place, weight } of produce) use(place).gives = weight;
  for (const [place, change] of effectOf(transition)) use(place)[change > 0 ? "raises" : "lowers"] = true;
  for (const { place } of inhibit) use(place).sensitive = true;
  for (const place of guard ? variablesOf(guard) : []) use(place).sensitive = true;
  for (const place of [...orJoin, ...reset]) use(place).varies = use(place).lowers = true;
  for (const { from, to } of transfer) use(from).sensitive = use(to).varies = use(to).raises = true;
  for (const place of orSplit) {
    use(place).varies ||= use(place).takes > 0;
    use(place).raises = true;
  }
  return uses;
}
