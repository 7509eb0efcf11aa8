import { escapeXml } from "../xml/escape.js";
import { formatDate } from "./dates.js";
import { type Attribute, avoiding, type EventRecord, type LogLayout, type LogWriter, type Value } from "./writer.js";

const EXTENSIONS = { concept: "Concept", time: "Time", lifecycle: "Lifecycle", org: "Organizational", cost: "Cost" };
const XES_TYPES = ["string", "int", "float", "boolean", "date", "id"];

/** Writes XES. A time that is a plain number becomes the attribute `time`, since XES timestamps are dates. */
export function xesWriter(layout: LogLayout): LogWriter {
  const name = attributeWriter({ name: "concept:name", type: "string" });
  const timeKey = layout.time === "date" ? "time:timestamp" : "time";
  const time = attributeWriter({ name: timeKey, type: layout.time === "date" ? "date" : "float" });
  const columns = avoiding(["concept:name", ...(layout.time ? [timeKey] : [])], layout.columns).map(attributeWriter);
  const caseColumns = avoiding(["concept:name"], layout.caseColumns).map(attributeWriter);
  const eventText = ({ activity, time: at, offset, values = [] }: EventRecord): string => {
    const stamp = at !== undefined && layout.time === "date" ? formatDate(at, offset) : at;
    const further = columns.map((write, index) => write(values[index], 3)).join("");
    return `\t\t<event>\n${name(activity, 3)}${time(stamp, 3)}${further}\t\t</event>\n`;
  };
  return {
    head: [
      '<?xml version="1.0" encoding="UTF-8"?>',
      '<log xes.version="1849-2016" xmlns="http://www.xes-standard.org/">',
      ...Object.entries(EXTENSIONS).map(
        ([prefix, title]) =>
          `\t<extension name="${title}" prefix="${prefix}" uri="http://www.xes-standard.org/${prefix}.xesext"/>`,
      ),
      '\t<classifier name="Event Name" keys="concept:name"/>\n',
    ].join("\n"),
    case(id, values = []) {
      const further = caseColumns.map((write, index) => write(values[index], 2)).join("");
      return { head: `\t<trace>\n${name(id, 2)}${further}`, event: eventText, tail: "\t</trace>\n" };
    },
    tail: "</log>\n",
  };
}

function attributeWriter({ name, type }: Attribute): (value: Value, depth: number) => string {
  const opening = `<${XES_TYPES.includes(type) ? type : "string"} key="${escapeXml(name)}" value="`;
  return (value, depth) =>
    value === undefined || value === ""
      ? ""
      : `${"\t".repeat(depth)}${opening}${typeof value === "string" ? escapeXml(value) : value}"/>\n`;
}
