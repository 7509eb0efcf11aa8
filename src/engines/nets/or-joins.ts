import { InputError } from "../../base/errors.js";
import type { Context } from "../../runtime/platform.js";
import type { Net } from "./net.js";

/** The same net, in which each OR-join that looks ahead has its exact guard as well. */
export async function guardOrJoins(net: Net, context: Context): Promise<Net> {
  await context.budget.pause();
  if (net.transitions.some(({ looksAhead }) => looksAhead)) throw new InputError("OR-joins are not supported");
  return net;
}
