import { LimitReached } from "../../../base/errors.js";
import { binary, int, sumOf, variable } from "../../../base/expression.js";
import type { Result } from "../../../base/report.js";
import type { Context } from "../../../runtime/platform.js";
import type { Goal } from "../inquiry.js";
import { MOST_TOKENS, type Net } from "../net.js";
import { Portfolio, type Strategy } from "../portfolio.js";

/** How many thresholds one search tries. */
const RUNGS = 16;

/** The most tokens that some places ever hold together. Each round asks a ladder of thresholds, and narrows the gap. */
export async function boundOf(
  net: Net,
  places: number[],
  strategy: Strategy,
  context: Context,
): Promise<Partial<Result>> {
  if (net.atLeast?.some((place) => places.includes(place))) return { value: "Infinity" };
  const total = sumOf(places.map((place) => variable(place)));
  const methods = new Set<string>();
  let reached = places.reduce((sum, place) => sum + net.initial[place], 0);
  let tooMany = Infinity;
  for (
    let stride = 1;
    reached + 1 < tooMany;
    stride = tooMany < Infinity ? Math.ceil((tooMany - reached) / RUNGS) : stride * RUNGS
  ) {
    const thresholds = Array.from({ length: RUNGS }, (_, rung) => reached + (rung + 1) * stride).filter(
      (each) => each < tooMany,
    );
    if (thresholds.at(-1)! > MOST_TOKENS)
      throw new LimitReached("size", `there can be at least ${reached} tokens, and no bound is in sight`);
    const goals = thresholds.map((threshold): Goal => ({ kind: "reach", target: binary(">=", total, int(threshold)) }));
    const portfolio = new Portfolio(net, goals, strategy, context);
    const isUnbounded = (): boolean => portfolio.pump?.growing.some((place) => places.includes(place)) ?? false;
    const learn = (): boolean => {
      goals.forEach((goal, rung) => {
        const answer = portfolio.answerTo(goal);
        if (answer) methods.add(answer.method);
        if (answer?.holds) reached = Math.max(reached, thresholds[rung]);
        else if (answer) tooMany = Math.min(tooMany, thresholds[rung]);
      });
      const open = goals.filter((_, rung) => reached < thresholds[rung] && thresholds[rung] < tooMany);
      portfolio.narrowTo(open);
      return open.length === 0 || isUnbounded();
    };
    await portfolio.workUntil(learn).finally(() => portfolio.close());
    if (isUnbounded()) return { value: "Infinity", method: "a proof of unboundedness" };
  }
  return { value: reached, method: [...methods].join("; ") };
}
