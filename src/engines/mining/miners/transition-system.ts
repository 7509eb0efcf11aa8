// The transition-system miner (van der Aalst and others, 2010), with one place for each state.
import type { Budget } from "../../../base/budget.js";
import { LimitReached } from "../../../base/errors.js";
import { grouped } from "../../../base/wording.js";
import type { Variants } from "../log.js";
import { type DiscoveryOptions, MINING_DEFAULTS } from "../options.js";
import { type MinedNet, NetDraft, SINK, SOURCE } from "./net-draft.js";

const MOST_STATES = 100_000;

/** A state is what the abstraction keeps of the last events. The net accepts every trace of the log. */
export async function mineTransitionSystem(
  { activities, variants }: Variants,
  budget: Budget,
  { horizon = MINING_DEFAULTS.horizon, abstraction = "set" }: DiscoveryOptions,
): Promise<MinedNet> {
  const draft = new NetDraft();
  const places = new Map<string, number>();
  const placeAfter = (past: Int32Array): number => {
    const kept = abstraction === "sequence" ? past : past.toSorted();
    const state = (abstraction === "set" ? [...new Set(kept)] : kept).join();
    if (!places.has(state)) places.set(state, draft.addPlace());
    if (places.size <= MOST_STATES) return places.get(state)!;
    throw new LimitReached("size", `there are over ${grouped(MOST_STATES)} states; lower --horizon`);
  };
  const arcs = new Set<string>();
  const addArc = (from: number, to: number, activity?: number): void => {
    const key = `${from} ${to} ${activity}`;
    if (!arcs.has(key)) draft.add([from], [to], activity === undefined ? undefined : activities[activity]);
    arcs.add(key);
  };
  for (const { trace } of variants) {
    let place = SOURCE;
    trace.forEach((activity, position) => {
      const next = placeAfter(trace.subarray(Math.max(0, position + 1 - horizon), position + 1));
      addArc(place, next, activity);
      place = next;
    });
    addArc(place, SINK);
    await budget.pause();
  }
  return draft.removeNeedlessSilence().finish();
}
