import { InputError } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { Net } from "../../nets/net.js";
import type { ReplayOptions } from "../options.js";

/** The label of a silent transition, and of an activity that can only be a log move. */
export const NO_LABEL = -1;

/** One numbering for a net's labels and a log's activities. */
export interface Labels {
  names: string[];
  ofTransition: number[];
  ofActivity: number[];
  banned: Set<number>;
  /** Pairs of the log's label and the model's. */
  replacements: [number, number][];
  /** Pairs of labels, in the log's order. */
  swaps: [number, number][];
}

/** Editors wrap and pad names, and store accents in two ways. Names that differ only in that are the same. */
export const tidy = (name: string): string => name.normalize().replace(/\s+/g, " ").trim();

export function numberLabels(net: Net, activities: string[], { ban, replace, swap }: ReplayOptions): Labels {
  const names = [...new Set(net.transitions.flatMap(({ label }) => label ?? []))];
  const inLog = new Set(activities);
  // A label that the log spells exactly belongs to that activity alone; the other spellings go with the first.
  const byTidyName = new Map<string, string>();
  for (const name of names) if (!byTidyName.has(tidy(name))) byTidyName.set(tidy(name), name);
  const numbers = new Map(names.map((name, number) => [name, number]));
  const loosely = (name: string): number | undefined => numbers.get(byTidyName.get(tidy(name)) ?? name);
  const labelOf = (name: string): number | undefined => numbers.get(name) ?? loosely(name);
  const ofTransition = net.transitions.map(({ label }) =>
    label === undefined ? NO_LABEL : inLog.has(label) ? numbers.get(label)! : loosely(label)!,
  );
  const required = (name: string, flag: string): number => {
    const label = labelOf(name);
    if (label !== undefined) return label;
    if (!inLog.has(name)) throw new InputError(`${flag} names ${quoted(name)}, which is in neither log nor model`);
    numbers.set(name, names.length);
    return names.push(name) - 1;
  };
  const pairs = (texts: string[] = [], flag: string): [number, number][] =>
    texts.map((text) => {
      const sides = text.split(/=(.*)/s, 2);
      if (sides.length < 2) throw new InputError(`${flag} takes two activities, as in A=B`);
      return [required(sides[0], flag), required(sides[1], flag)];
    });
  const [replacements, swaps] = [pairs(replace, "--replace"), pairs(swap, "--swap")];
  const banned = new Set(ban?.map((name) => required(name, "--ban")));
  const ofActivity = activities.map((name) => labelOf(name) ?? NO_LABEL);
  return { names, ofTransition, ofActivity, banned, replacements, swaps };
}
