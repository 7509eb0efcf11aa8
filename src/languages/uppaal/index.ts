import type { NotationModule } from "../notation.js";
import { contentsOf } from "./contents.js";
import { readUppaalXml } from "./read-xml.js";

export const read: NotationModule["read"] = async (source, options) =>
  contentsOf(readUppaalXml(await source.text()), options);

export const write: NotationModule["write"] = async (...all) => (await import("./write.js")).writeUppaal(...all);
