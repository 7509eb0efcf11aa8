import type { Method } from "../inquiry.js";
import { type Net, outputsOf } from "../net.js";
import { conjunctionOf } from "../ranges.js";

/** Proves that some places can always be emptied, whatever the marking, if each token on them can leave without help. */
export const draining: Method = {
  features: ["reset", "transfer", "inhibit", "guard", "orJoin", "orSplit", "atLeast"],
  async *search(inquiry) {
    for (const goal of inquiry.goals.filter((each) => each.kind === "recur" && inquiry.isOpen(each))) {
      const { ranges, rest } = conjunctionOf(goal.target);
      if (rest.length > 0 || ranges.some(({ low, high }) => low > 0 || high < 0)) continue;
      if (allDrain(inquiry.net, new Set(ranges.map(({ place }) => place))))
        inquiry.answer(goal, { holds: true, method: "the net's structure" });
      yield undefined;
    }
  },
};

// A place drains if some transition needs just one token from it, and marks only places that drain or do not matter.
function allDrain(net: Net, places: Set<number>): boolean {
  const exits = net.transitions
    .filter(
      ({ consume, inhibit, guard, orJoin, transfer }) =>
        consume.length === 1 && consume[0].weight === 1 && !(inhibit?.length || guard || orJoin || transfer?.length),
    )
    .map((transition) => ({
      from: transition.consume[0].place,
      blockers: new Set(outputsOf(transition).filter((place) => places.has(place))),
    }));
  const blocked = net.places.map((): typeof exits => []);
  for (const exit of exits) for (const place of exit.blockers) blocked[place].push(exit);
  const drained = new Set(exits.filter(({ blockers }) => blockers.size === 0).map(({ from }) => from));
  for (const place of drained) {
    for (const { from, blockers } of blocked[place])
      if (blockers.delete(place) && blockers.size === 0) drained.add(from);
  }
  return [...places].every((place) => drained.has(place));
}
