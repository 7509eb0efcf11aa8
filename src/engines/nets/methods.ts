// The methods for nets, cheapest first. Each loads only when its turn first comes.
import type { Context } from "../../runtime/platform.js";
import type { Census, Method, Slices } from "./inquiry.js";
import type { Net } from "./net.js";
import type { Pump } from "./pump.js";

export interface Entry<Loaded> {
  /** As a Report's effort names it. */
  name: string;
  /** The value of `--engine` that picks it. Without one it runs only when no engine is forced. */
  engine?: string;
  /** It sits out this many rounds, unless no other is left, so that a small net never pays for it. */
  waits: number;
  /** Takes the place of `waits` once the space is known to be infinite. */
  waitsIfEndless?: number;
  /**
   * It is sure to finish a finite space that fits, in time that grows with its size, whereas the others mostly succeed
   * soon or never. So it gets more of each round as the rounds go by.
   */
  isSteady?: boolean;
  load(): Promise<Loaded>;
}

const randomRuns: Entry<Method> = {
  name: "random runs",
  waits: 10,
  load: async () => (await import("./walk/method.js")).randomRuns,
};

/** The methods that need no guards on OR-joins. Where those are dear, these go first. */
export const scouts = [randomRuns];

export const methods: Entry<Method>[] = [
  {
    name: "explicit search",
    engine: "explicit",
    waits: 0,
    isSteady: true,
    load: async () => (await import("./explicit/method.js")).explicit,
  },
  {
    name: "the net's structure",
    waits: 1,
    load: async () => (await import("./structure/draining.js")).draining,
  },
  {
    name: "stubborn sets",
    waits: 3,
    load: async () => (await import("./explicit/stubborn.js")).stubborn,
  },
  randomRuns,
  {
    name: "counter abstraction",
    waits: 13,
    waitsIfEndless: 4,
    load: async () => (await import("./abstraction/method.js")).abstraction,
  },
  {
    name: "saturation",
    engine: "symbolic",
    waits: 20,
    load: async () => (await import("./symbolic/method.js")).symbolic,
  },
  {
    name: "backward coverability",
    engine: "coverability",
    waits: 21,
    load: async () => (await import("./coverability/method.js")).coverability,
  },
  {
    name: "forward coverability",
    engine: "coverability",
    waits: 24,
    load: async () => (await import("./coverability/forward.js")).forwardCoverability,
  },
];

/** Counts a state space, or proves it infinite. It throws LimitReached if it cannot take the net. */
export type CensusMethod = (net: Net, context: Context) => Slices<(Census & { bytes?: number }) | Pump>;

export const censusMethods: Entry<CensusMethod>[] = [
  {
    name: "explicit search",
    engine: "explicit",
    waits: 0,
    isSteady: true,
    load: async () => (await import("./explicit/method.js")).explicitCensus,
  },
  {
    name: "saturation",
    engine: "symbolic",
    waits: 10,
    load: async () => (await import("./symbolic/method.js")).symbolicCensus,
  },
];
