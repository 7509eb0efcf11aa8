import type { Effort } from "../../base/report.js";
import type { Context } from "../../runtime/platform.js";
import { InputError } from "../../base/errors.js";
import type { Census } from "./inquiry.js";
import { censusMethods } from "./methods.js";
import type { Net } from "./net.js";
import { guardOrJoins } from "./or-joins.js";
import type { Pump } from "./pump.js";
import { entriesFor, Turns } from "./turns.js";

export interface Measurement {
  found: Census | Pump;
  method: string;
}

/** Measures a state space by whichever method finishes first. What each spent is added to `effort`, even on a throw. */
export async function measure(
  unguarded: Net,
  engine: string | undefined,
  effort: Effort[],
  context: Context,
): Promise<Measurement> {
  if (unguarded.atLeast?.length)
    throw new InputError("this net has infinitely many initial markings, so there is nothing to count");
  const net = await guardOrJoins(unguarded, context);
  const turns = new Turns(entriesFor(censusMethods, engine), (method) => method(net, context), context);
  try {
    for (;;) {
      const finished = await turns.take();
      if (!finished) continue;
      const found = finished.value;
      if ("bytes" in found) Object.assign(finished.effort, { states: Number(found.states), bytes: found.bytes });
      return { found, method: finished.effort.method };
    }
  } finally {
    effort.push(...turns.effort);
    await turns.close();
  }
}
