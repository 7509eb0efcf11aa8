import { allOf, anyOf, type Expression, not } from "../../base/expression.js";
import type { Context } from "../../runtime/platform.js";
import { empty, marked } from "./conditions.js";
import type { Net } from "./net.js";

/** Each OR-join outside the well-structured parts takes searches over all that comes before it. */
const MOST_CHEAP_JOINS = 4;
const MOST_CHEAP_TRANSITIONS = 200;

const guarded = new WeakMap<Net, Net>();

/**
 * The same net, in which each OR-join that looks ahead has its exact guard as well. A guard is exact in the markings that
 * can be reached from the net's initial one.
 */
export async function guardOrJoins(net: Net, context: Context): Promise<Net> {
  const known = guarded.get(net);
  if (known) return known;
  const joins = waitingJoinsOf(net);
  const result = joins.length > 0 ? await withGuards(net, joins, context) : net;
  guarded.set(net, result).set(result, result);
  return result;
}

/** Whether `guardOrJoins` may take long. */
export async function areGuardsDear(net: Net, { budget }: Context): Promise<boolean> {
  if (guarded.has(net) || net.transitions.length <= MOST_CHEAP_TRANSITIONS) return false;
  const { length } = waitingJoinsOf(net);
  if (length <= MOST_CHEAP_JOINS) return false;
  const { blocksOf } = await import("./coverability/blocks.js");
  return length - (await budget.complete(blocksOf(net))).awaited.size > MOST_CHEAP_JOINS;
}

function waitingJoinsOf({ transitions }: Net): number[] {
  return [...transitions.keys()].filter((index) => {
    const { looksAhead, orJoin = [] } = transitions[index];
    return looksAhead && orJoin.length > 1;
  });
}

async function withGuards(net: Net, joins: number[], context: Context): Promise<Net> {
  const transitions = net.transitions.slice();
  // `proceeds` tells, for each input, when the join need not wait for it although it is empty.
  const addGuard = (join: number, proceeds: Expression[]): void => {
    const { orJoin, guard } = transitions[join];
    const conditions = orJoin!.map((input, index) => anyOf([marked(input), proceeds[index]]));
    transitions[join] = { ...transitions[join], guard: allOf(guard ? [guard, ...conditions] : conditions) };
  };

  const { blocksOf } = await import("./coverability/blocks.js");
  const { awaited, redundant } = await context.budget.complete(blocksOf(net));
  for (const [join, places] of awaited) {
    await context.budget.pause();
    const inputs = net.transitions[join].orJoin!;
    addGuard(
      join,
      inputs.map((input, index) => allOf(places[index].filter((place) => place !== input).map(empty))),
    );
  }

  const unstructured = joins.filter((join) => !awaited.has(join));
  if (unstructured.length === 0) return { ...net, transitions };
  const { CoverSearch } = await import("./coverability/search.js");
  const { LookAhead } = await import("./coverability/look-ahead.js");
  const { relaxationOf } = await import("./coverability/relaxation.js");
  const search = await CoverSearch.open(context);
  try {
    const relaxation = await context.budget.complete(relaxationOf(net));
    const lookAhead = new LookAhead(net, relaxation, redundant, search, context);
    for (const join of unstructured) {
      const proceeds: Expression[] = [];
      for (const input of net.transitions[join].orJoin!) proceeds.push(not(await lookAhead.waitsFor(join, input)));
      addGuard(join, proceeds);
    }
  } finally {
    search.close();
  }
  return { ...net, transitions };
}
