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
  net.transitions.forEach((transition, index) => addUses(transition, index, uses));
  return uses;
}

/** Whether the order of two uses of a place matters for a reason other than a shortage of tokens. */
export function interfere(one: Use, other: Use): boolean {
  const changes = ({ raises, lowers }: Use): boolean => raises || lowers;
  return one.varies || other.varies || (one.sensitive && changes(other)) || (other.sensitive && changes(one));
}

function addUses(transition: Transition, index: number, uses: Use[][]): void {
  const { consume, produce, inhibit, guard, orJoin, orSplit, reset, transfer } = transition;
  const use = (place: number): Use => {
    const last = uses[place].at(-1);
    if (last?.transition === index) return last;
    const fresh = {
      transition: index,
      takes: 0,
      gives: 0,
      raises: false,
      lowers: false,
      sensitive: false,
      varies: false,
    };
    uses[place].push(fresh);
    return fresh;
  };
  for (const { place, weight } of consume) use(place).takes = weight;
  for (const { place, weight } of produce) use(place).gives = weight;
  effectOf(transition).forEach((change, place) => (use(place)[change > 0 ? "raises" : "lowers"] = true));
  inhibit?.forEach(({ place }) => (use(place).sensitive = true));
  if (guard) for (const place of variablesOf(guard)) use(place).sensitive = true;
  for (const places of [orJoin, reset]) places?.forEach((place) => (use(place).varies = use(place).lowers = true));
  transfer?.forEach(({ from, to }) => (use(from).sensitive = use(to).varies = use(to).raises = true));
  orSplit?.forEach((place) => {
    use(place).varies ||= use(place).takes > 0;
    use(place).raises = true;
  });
}
