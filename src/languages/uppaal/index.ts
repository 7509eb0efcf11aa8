import { InputError } from "../../base/errors.js";
import { NO_DEADLOCK, timedContents } from "../automata/contents.js";
import type { NotationModule } from "../notation.js";
import { propertyLines } from "../properties/lines.js";
import { readXml } from "../xml/read.js";
import { lowerSystem } from "./system.js";

export const read: NotationModule["read"] = async (source) => {
  const root = readXml(await source.text(), { keepSpace: true });
  // Any file named .xml that no notation recognises comes here.
  if (root.name !== "nta") {
    throw new InputError(
      `XML with the root element <${root.name}> is no notation that soundly reads; UPPAAL's is <nta>`,
      root.at,
    );
  }
  const system = lowerSystem(root);
  const queries = (root.child("queries")?.childrenNamed("query") ?? [])
    .map((query) => propertyLines(query.child("formula")?.text ?? "").join(" "))
    .filter((formula) => formula !== "");
  return timedContents(
    { usual: queries.length > 0 ? queries : [NO_DEADLOCK], system: () => Promise.resolve(system) },
    {},
  );
};

export const write: NotationModule["write"] = async (...all) => (await import("./write.js")).writeUppaal(...all);
