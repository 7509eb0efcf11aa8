import { enablingOf } from "../conditions.js";
import type { Transition } from "../net.js";
import { filterOf } from "./filters.js";
import { type Case, casesOn, NOTHING, type Relation, type Relations } from "./relations.js";

/** What a transition does to one place. */
interface Effect {
  level: number;
  consume: number;
  produce: number;
  resets: boolean;
  joins: boolean;
  splits: boolean;
}

/** Relates each marking to those that the transition leads to, with a way of its own for each choice of an OR-split. */
export function firingOf(relations: Relations, transition: Transition): Relation {
  const effects = effectsOf(relations, transition);
  const built = new Map<string, Relation>();
  // `owed` tells that an OR-split has not chosen an output yet.
  const build = (enabling: Relation, index: number, owed: boolean): Relation => {
    if (enabling === NOTHING || index === effects.length) return owed ? NOTHING : enabling;
    const key = `${enabling.id} ${index} ${owed}`;
    if (built.has(key)) return built.get(key)!;
    const level = Math.max(enabling.level, effects[index].level);
    const cases = casesOn(level, enabling).flatMap((range): Case[] => {
      if (level > effects[index].level) return [{ ...range, next: build(range.next, index, owed) }];
      return outcomesOf(effects[index], range).map(({ chosen, ...outcome }) => ({
        ...outcome,
        next: build(range.next, index + 1, owed && !chosen),
      }));
    });
    return built.set(key, relations.node(level, cases)).get(key)!;
  };
  return build(filterOf(relations, enablingOf(transition)), 0, transition.orSplit !== undefined);
}

// From the highest level down.
function effectsOf(
  relations: Relations,
  { consume, produce, reset = [], orJoin = [], orSplit = [] }: Transition,
): Effect[] {
  const effects = new Map<number, Effect>();
  const on = (place: number): Effect => {
    const blank = {
      level: relations.levels[place],
      consume: 0,
      produce: 0,
      resets: false,
      joins: false,
      splits: false,
    };
    return effects.get(place) ?? effects.set(place, blank).get(place)!;
  };
  for (const { place, weight } of consume) on(place).consume = weight;
  for (const { place, weight } of produce) on(place).produce = weight;
  for (const place of reset) on(place).resets = true;
  for (const place of orJoin) on(place).joins = true;
  for (const place of orSplit) on(place).splits = true;
  return [...effects.values()].sort((one, other) => other.level - one.level);
}

function outcomesOf(effect: Effect, { least, most }: Case): (Omit<Case, "next"> & { chosen: boolean })[] {
  const { consume, produce, resets, joins, splits } = effect;
  const ranges = joins
    ? [
        { least, most: 0, taken: 0 },
        { least: Math.max(least, 1), most, taken: 1 },
      ].filter((range) => range.least <= range.most)
    : [{ least, most, taken: consume }];
  return (splits ? [0, 1] : [0]).flatMap((extra) =>
    ranges.map(({ taken, ...range }) => ({
      ...range,
      resets,
      add: produce + extra - (resets ? 0 : taken),
      chosen: extra > 0,
    })),
  );
}
