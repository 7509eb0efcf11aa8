import { counted } from "../../base/wording.js";
import type { NotationModule } from "../notation.js";
import { decoderFor } from "../source.js";
import { keepsAll, readLog } from "./contents.js";
import { CsvReader } from "./csv-reader.js";
import { csvWriter } from "./csv-writer.js";
import { logToWrite, textOfLog } from "./writer.js";

export const read: NotationModule["read"] = async (source, options, context) => {
  let decoder = decoderFor(options.encoding ?? source.encoding);
  // CSV does not declare its encoding: it is UTF-8 until bytes that are not show it to be a legacy code page.
  let isOpen = options.encoding === undefined && !source.isText && decoder.encoding === "utf-8";
  async function* texts(): AsyncIterable<string> {
    for await (const chunk of source.chunks()) {
      let text = decoder.decode(chunk, { stream: true });
      if (isOpen && text.includes("\ufffd")) {
        decoder = decoderFor((await import("chardet")).default.detect(chunk) ?? "utf-8");
        text = decoder.decode(chunk, { stream: true });
        isOpen = false;
      }
      yield text;
    }
    yield decoder.decode();
  }
  const contents = await readLog(source, texts(), new CsvReader(options, keepsAll(options)), options, context);
  contents.notes.settings.encoding = decoder.encoding;
  return contents;
};

export const write: NotationModule["write"] = async (contents) => {
  const log = await logToWrite(contents);
  const empty = log.variants.find(({ trace }) => trace.length === 0);
  const warnings = empty ? [{ message: `CSV has no row for ${counted(empty.cases, "case")} without events` }] : [];
  return { text: textOfLog(log, csvWriter), warnings };
};
