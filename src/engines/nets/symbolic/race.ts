import { LimitReached } from "../../../base/errors.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import type { Slices } from "../inquiry.js";
import { type Feature, FEATURE_NAMES, featuresOf, type Net } from "../net.js";
import { annealed } from "./anneal.js";
import { inSlices } from "./chores.js";
import { groupsOf, quickOrders } from "./order.js";
import { StateSpace } from "./space.js";

export const FEATURES: Feature[] = ["reset", "inhibit", "guard", "orJoin", "orSplit"];
/** Operations recurse once for each place, and the stack holds no more. */
const MOST_PLACES = 2500;
const FIRST_TURN_SLICES = 16;

/**
 * The reachable markings, which the caller must close. No estimate tells the best order of places for sure, so while the
 * most promising one is at work, annealed ones get a turn now and then.
 */
export async function* exploredSpace(net: Net, context: Context): Slices<StateSpace> {
  if (net.places.length > MOST_PLACES) {
    throw new LimitReached("size", `a decision diagram can have at most ${grouped(MOST_PLACES)} places`);
  }
  const refused = [...featuresOf(net)].find((feature) => !FEATURES.includes(feature));
  if (refused) throw new LimitReached("size", `decision diagrams do not take ${FEATURE_NAMES[refused]}`);
  const groups = groupsOf(net);
  const orders = yield* inSlices(quickOrders(net, groups));
  const favourite = await StateSpace.open(net, orders[0], context);
  let winner: StateSpace | undefined;
  try {
    const exploring = favourite.explore();
    for (let turn = 0; !winner; turn++) {
      const slices = FIRST_TURN_SLICES * 2 ** turn;
      if (yield* finishesWithin(groups.length > 0 ? slices : Infinity, exploring)) return (winner = favourite);
      const order = yield* annealed(orders[turn % orders.length], groups, slices / 2, context);
      // Which end should be on top is just as hard to tell.
      winner = yield* challenge(net, turn % 2 === 0 ? order.toReversed() : order, slices, context);
    }
    return winner;
  } finally {
    if (winner !== favourite) favourite.close();
  }
}

async function* challenge(net: Net, order: number[], slices: number, context: Context): Slices<StateSpace | undefined> {
  let space: StateSpace | undefined;
  let finished = false;
  try {
    space = await StateSpace.open(net, order, context);
    finished = yield* finishesWithin(slices, space.explore());
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
  } finally {
    if (!finished) space?.close();
  }
  return finished ? space : undefined;
}

async function* finishesWithin(slices: number, work: Slices): Slices<boolean> {
  for (let slice = 0; slice < slices; slice++) {
    const { done, value } = await work.next();
    if (done) return true;
    yield value;
  }
  return false;
}
