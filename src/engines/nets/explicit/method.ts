import type { Context } from "../../../runtime/platform.js";
import type { Census, Method, Slices } from "../inquiry.js";
import type { Net } from "../net.js";
import type { Pump } from "../pump.js";
import { GoalWatch } from "./goal-watch.js";
import { Search } from "./search.js";
import { shardsFor } from "./sharding.js";

export const explicit: Method = {
  features: ["reset", "transfer", "inhibit", "guard", "orJoin", "orSplit"],
  async *search(inquiry, context, keep) {
    const watch = new GoalWatch(
      inquiry,
      inquiry.goals.filter((goal) => inquiry.isOpen(goal)),
      "explicit search",
      context,
    );
    const search = await Search.start(inquiry.net, watch.plan, context);
    keep(search);
    // Beside other methods it stays on one thread, so that the same method answers however many threads there are.
    const sharesOut = (): boolean =>
      inquiry.isAlone === true && watch.open("recur").length === 0 && shardsFor(search, context) > 1;
    while (!(yield* watch.follow(search, () => watch.open().length > 0 && !sharesOut()))) {
      const goals = watch.open();
      if (goals.length === 0) return;
      const { exploreInShards } = await import("./shards.js");
      const tally = yield* exploreInShards(
        search,
        goals.map((goal) => watch.bits.get(goal)!),
        context,
      );
      if (!tally) continue;
      for (const goal of goals.filter((_, index) => tally.seen[index])) {
        const run = (): ReturnType<GoalWatch["runBySearch"]> =>
          watch.runBySearch((explorer) => explorer.firstSeen(watch.bits.get(goal)!));
        inquiry.answer(goal, { holds: true, method: watch.method, run });
      }
      break;
    }
    watch.conclude(watch.open("reach"));
    yield* watch.concludeRecurrence(search);
  },
};

/** Counts a whole state space, or proves that it is infinite. */
export async function* explicitCensus(net: Net, context: Context): Slices<(Census & { bytes: number }) | Pump> {
  const search = await Search.start(net, { counting: true }, context);
  try {
    while (!(await search.advance())) {
      if (search.pump) return search.pump;
      yield search.progress;
      if (shardsFor(search, context) === 1) continue;
      const tally = yield* (await import("./shards.js")).exploreInShards(search, [], context);
      if (tally) return tally.census;
    }
    return search.explorer.census();
  } finally {
    search.close();
  }
}
