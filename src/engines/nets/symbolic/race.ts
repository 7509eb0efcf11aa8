import { LimitReached } from "../../../base/errors.js";
import { grouped } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import type { Slices } from "../inquiry.js";
import { type Feature, FEATURE_NAMES, featuresOf, type Net } from "../net.js";
import { ordersFor } from "./order.js";
import { StateSpace } from "./space.js";

export const FEATURES: Feature[] = ["reset", "inhibit", "guard", "orJoin", "orSplit"];
/** Operations recurse once for each place, and the stack holds no more. */
const MOST_PLACES = 2500;
const FIRST_TURN_SLICES = 16;
const GROWTH_OF_TURNS = 1.3;

/**
 * The reachable markings, which the caller must close. No estimate tells the best order of places for sure, so while the
 * most promising one is at work, the others each get a turn now and then.
 */
export async function* exploredSpace(net: Net, context: Context): Slices<StateSpace> {
  if (net.places.length > MOST_PLACES) {
    throw new LimitReached("size", `a decision diagram can have at most ${grouped(MOST_PLACES)} places`);
  }
  const refused = [...featuresOf(net)].find((feature) => !FEATURES.includes(feature));
  if (refused) throw new LimitReached("size", `decision diagrams do not take ${FEATURE_NAMES[refused]}`);
  const [first, ...others] = ordersFor(net);
  const favourite = await StateSpace.open(net, first, context);
  let winner: StateSpace | undefined;
  try {
    const exploring = favourite.explore();
    for (let turn = 0; !winner; turn++) {
      const slices = FIRST_TURN_SLICES * GROWTH_OF_TURNS ** turn;
      if (yield* finishesWithin(others.length > 0 ? slices : Infinity, exploring)) winner = favourite;
      else winner = yield* challenge(net, others[turn % others.length], slices / 2, context);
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
