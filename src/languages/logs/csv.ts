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
  const decode = async (bytes?: Uint8Array): Promise<string> => {
    const text = decoder.decode(bytes, { stream: bytes !== undefined });
    if (!isOpen || !bytes || !text.includes("\ufffd")) return text;
    isOpen = false;
    decoder = decoderFor((await import("chardet")).default.detect(bytes) ?? "utf-8");
    return decode(bytes);
  };
  const contents = await readLog(source, decode, new CsvReader(options, keepsAll(options)), options, context);
  contents.notes.settings.encoding = decoder.encoding;
  return contents;
};

export const write: NotationModule["write"] = async (contents) => {
  const log = await logToWrite(contents);
  const empty = log.variants.find(({ trace }) => trace.length === 0);
  const warnings = empty ? [{ message: `CSV has no row for ${counted(empty.cases, "case")} without events` }] : [];
  return { text: textOfLog(log, csvWriter), warnings };
};
