import type { NotationModule } from "../notation.js";
import { decoderFor, type Source } from "../source.js";
import { keepsAll, readLog } from "./contents.js";
import { logToWrite, textOfLog } from "./writer.js";
import { XesReader } from "./xes-reader.js";
import { xesWriter } from "./xes-writer.js";

export const read: NotationModule["read"] = (source, options, context) =>
  readLog(source, textsOf(source, options.encoding), new XesReader(options, keepsAll(options)), options, context);

export const write: NotationModule["write"] = async (contents) => ({
  text: textOfLog(await logToWrite(contents), xesWriter),
});

async function* textsOf(source: Source, encoding = source.encoding): AsyncIterable<string> {
  const decoder = decoderFor(encoding);
  for await (const chunk of source.chunks()) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}
