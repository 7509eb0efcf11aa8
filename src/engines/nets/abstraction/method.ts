// Counter abstraction, for nets that are known to be unbounded. It proves that a marking is never reached, or that one
// always stays reachable. The opposite answers need a run, which the other methods find.
import { variablesOf } from "../../../base/expression.js";
import type { Goal, Inquiry, Method } from "../inquiry.js";
import { inputsOf, type Net } from "../net.js";
import type { Pump } from "../pump.js";
import { winsEverywhere } from "./game.js";
import { abstractGraph } from "./graph.js";
import { ALWAYS, NEVER, Tests } from "./spans.js";

const METHOD = "counter abstraction";
/** The counts from which on tokens are just "many", in the order tried. */
const THRESHOLDS = [2, 3, 5];
const TURNS_TO_WAIT_FOR_A_PUMP = 6;
/** These keep the graph within some tens of megabytes. */
const MOST_FIRINGS = 300_000;
const MOST_PLACES = 300;
const WIDEST_TRANSITION = 8;
const HEAVIEST_ARC = 4;

export const abstraction: Method = {
  features: ["reset", "transfer", "inhibit", "guard", "orJoin", "orSplit"],
  async *search(inquiry: Inquiry & { pump?: Pump }) {
    const { net } = inquiry;
    if (!isSmall(net)) return;
    for (let turn = 0; !inquiry.pump; turn++) {
      if (turn === TURNS_TO_WAIT_FOR_A_PUMP) return;
      yield undefined;
    }
    const heaviest = Math.max(...net.transitions.flatMap(({ consume }) => consume.map(({ weight }) => weight)));
    for (const many of THRESHOLDS.filter((threshold) => threshold >= heaviest)) {
      const goals = inquiry.goals.filter((goal) => inquiry.isOpen(goal));
      if (goals.length === 0) return;
      const tests = new Tests(net, many);
      const graph = yield* abstractGraph(net, tests, many, placesRead(net, goals), MOST_FIRINGS);
      if (!graph) return;
      for (const goal of goals.filter((each) => inquiry.isOpen(each))) {
        const certainties = graph.markings.map(tests.of(goal.target));
        const isProved =
          goal.kind === "reach"
            ? certainties.every((certainty) => certainty === NEVER)
            : yield* winsEverywhere(
                net,
                graph,
                certainties.map((certainty) => certainty === ALWAYS),
                many,
              );
        if (isProved) inquiry.answer(goal, { holds: goal.kind === "recur", method: METHOD });
      }
      yield undefined;
    }
  },
};

function isSmall({ places, transitions }: Net): boolean {
  return (
    places.length <= MOST_PLACES &&
    transitions.every(
      ({ orSplit = [], orJoin = [], consume }) =>
        Math.max(orSplit.length, orJoin.length + consume.length) <= WIDEST_TRANSITION &&
        consume.every(({ weight }) => weight <= HEAVIEST_ARC),
    )
  );
}

/** The places whose counts bear on a goal or on what is enabled. */
function placesRead(net: Net, goals: Goal[]): Set<number> {
  return new Set([
    ...goals.flatMap(({ target }) => [...variablesOf(target)]),
    ...net.transitions.flatMap((transition) => [
      ...inputsOf(transition),
      ...(transition.inhibit ?? []).map(({ place }) => place),
      ...(transition.transfer ?? []).map(({ from }) => from),
      ...(transition.guard ? variablesOf(transition.guard) : []),
    ]),
  ]);
}
