import { task, yawlFile } from "../../bench/models/yawl.js";

/**
 * Tasks from lines such as "J: or a,b -> xor c,d ! e,K": J has an OR-join on a and b, an XOR-split to c and d, and
 * cancels e and K. Joins and splits are AND unless named.
 */
export function sketch(...lines) {
  return lines.map((line) => {
    const [, id, join = "and", inputs, split = "and", outputs, cancels] =
      /^(\w+): (?:(x?or) )?(\S+) -> (?:(x?or) )?(\S+)(?: ! (\S+))?$/.exec(line);
    return task(id, inputs.split(","), outputs.split(","), { join, split, cancels: cancels?.split(",") ?? [] });
  });
}

export const yawl = (...lines) => yawlFile(sketch(...lines));

/** PNML from pieces of XML. */
export const pnml = (...pieces) => `<pnml>\n<net id="n">\n${pieces.join("\n")}\n</net>\n</pnml>`;
