import type { NotationModule } from "../notation.js";
import { decoderFor } from "../source.js";
import { keepsAll, readLog } from "./contents.js";
import { logToWrite, textOfLog } from "./writer.js";
import { XesReader } from "./xes-reader.js";
import { xesWriter } from "./xes-writer.js";

export const read: NotationModule["read"] = (source, options, context) => {
  const decoder = decoderFor(options.encoding ?? source.encoding);
  const decode = (bytes?: Uint8Array): string => decoder.decode(bytes, { stream: bytes !== undefined });
  return readLog(source, decode, new XesReader(options, keepsAll(options)), options, context);
};

export const write: NotationModule["write"] = async (contents) => ({
  text: textOfLog(await logToWrite(contents), xesWriter),
});
