import { NO_DEADLOCK, timedContents } from "../automata/contents.js";
import type { NotationModule } from "../notation.js";
import { readTChecker } from "./read.js";

export const read: NotationModule["read"] = async (source) => {
  const { system, warnings } = readTChecker(await source.text());
  return timedContents({ usual: [NO_DEADLOCK], system: () => Promise.resolve(system) }, { warnings });
};

export const write: NotationModule["write"] = async (...all) => (await import("./write.js")).writeTChecker(...all);
