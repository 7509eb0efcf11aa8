import { SaxesParser, type SaxesTagPlain } from "saxes";
import { InputError } from "../../base/errors.js";
import { counted, grouped, listed, quoted } from "../../base/wording.js";
import type { Column } from "../../engines/mining/log.js";
import type { ReadingOptions } from "../../engines/mining/options.js";
import { ColumnDraft, detached, withRoomAt } from "./column.js";
import { classifierKeys, type Draft, emptyNotes } from "./draft.js";
import { TimeColumn } from "./time-column.js";

const NAME = "concept:name";
const LIFECYCLE = "lifecycle:transition";
const COST_KEYS = ["cost:total", "cost", "Cost", "costs", "Costs"];
const DEEPEST_NESTING = 200;
/** Each takes room in every event. */
const MOST_KEYS = 2000;
/** The parser holds a value, text or comment whole. */
const MOST_MEGABYTES_BETWEEN_TAGS = 32;

/** Streams the text of a XES file into a draft. With `keepsAll`, every plain attribute of a trace or event is kept. */
export class XesReader {
  private readonly parser = new SaxesParser();
  private readonly notes = emptyNotes();
  private readonly classifiers = new Map<string, string>();
  private readonly columns = new Map<string, ColumnDraft>();
  private readonly caseColumns = new Map<string, ColumnDraft>();
  private readonly caseIds: string[] = [];
  private readonly times: TimeColumn;
  private readonly caseKey: string;
  private activityKeys?: string[];
  private cases = new Int32Array(0);
  private rows = 0;
  private depth = 0;
  /** The depth of the innermost open element that is the log (1), a trace (2) or an event (3). */
  private structure = 0;
  private nested = 0;
  /** The length of the pieces since the last one in which a tag opened. */
  private sinceTag = 0;
  /** Those of the tag in hand. */
  private key?: string;
  private value?: string;
  /** The columns that the options need. To compare a key with these few is quicker than to hash it. */
  private needed: ColumnDraft[] = [];

  constructor(
    private readonly options: ReadingOptions,
    private readonly keepsAll: boolean,
  ) {
    this.times = new TimeColumn(options.timestamp ?? "time:timestamp");
    this.caseKey = options.case?.replace(/^case:/, "") ?? NAME;
    this.parser.on("attribute", (attribute) => {
      // The parser files each attribute under its name, which is quicker with a constant than with an equal new string.
      if (attribute.name === "key") {
        attribute.name = "key";
        this.key = attribute.value;
      } else if (attribute.name === "value") {
        attribute.name = "value";
        this.value = attribute.value;
      }
    });
    this.parser.on("opentag", (tag) => {
      this.open(tag);
      this.key = this.value = undefined;
      this.sinceTag = 0;
    });
    this.parser.on("closetag", () => {
      if (this.structure === this.depth--) this.structure--;
    });
    this.parser.on("error", ({ message }) => {
      throw this.fault(`the XML is not well-formed, or is cut off: ${message.replace(/^\d+:\d+: |\.$/g, "")}`);
    });
  }

  write(text: string): void {
    this.sinceTag += text.length;
    this.parser.write(text);
    if (this.sinceTag > MOST_MEGABYTES_BETWEEN_TAGS * 2 ** 20)
      throw this.fault(
        `no element begins within ${MOST_MEGABYTES_BETWEEN_TAGS} MB; a quote or comment may be left open`,
      );
  }

  end(): Draft {
    this.parser.close();
    const { options, notes, rows, caseIds, times } = this;
    const keys = this.chooseColumns();
    const found = (key: string): Column | undefined =>
      this.columns.get(key)?.type ? this.columns.get(key) : undefined;
    const named = [...((options.classifier ?? options.activity) === undefined ? [] : keys), options.cost];
    for (const key of named) if (rows > 0 && key !== undefined && !found(key)) throw this.absent(key);
    if (rows > 0 && options.timestamp && options.timestamp !== "none" && !times.example) throw this.absent(times.name);
    if (options.case !== undefined && caseIds.length > 0 && !caseIds.some(Boolean)) {
      throw new InputError(`no trace has the attribute ${quoted(this.caseKey)}`);
    }
    if (this.keepsAll && this.nested > 0) {
      notes.warnings.push({ message: `not carried over: ${counted(this.nested, "nested or log-level attribute")}` });
    }
    notes.settings["activities from"] = keys.map(quoted).join(" + ");
    const extra = this.keepsAll ? [...this.columns.keys()].filter((key) => key !== NAME || keys.join() !== NAME) : [];
    return {
      rows,
      caseIds: caseIds.map((id, index) => id || String(index + 1)),
      cases: this.cases,
      classifier: keys.map((key) => this.columns.get(key)!),
      lifecycle: found(LIFECYCLE),
      costs: this.costKeys.map(found).find(Boolean),
      times,
      sorts: false,
      columns: new Map([...(options.columns ?? []), ...extra].filter(found).map((key) => [key, found(key)!])),
      caseColumns: this.caseColumns,
      notes,
    };
  }

  private get costKeys(): string[] {
    return this.options.cost === undefined ? COST_KEYS : [this.options.cost];
  }

  private open(tag: SaxesTagPlain): void {
    if (this.depth++ > this.structure) {
      this.nested++;
      if (this.depth > DEEPEST_NESTING) throw this.fault(`the XML is nested more than ${DEEPEST_NESTING} deep`);
      if (tag.name === "event" || tag.name === "trace") throw this.fault(`<${tag.name}> is out of place`);
    } else if (this.structure === 3) this.eventAttribute(tag);
    else if (this.structure === 2) this.inTrace(tag);
    else if (this.structure === 1) this.inLog(tag);
    else if (localName(tag) === "log") this.structure = 1;
    else throw this.fault(`the root element is <${tag.name}>, where <log> was expected`);
  }

  private inLog(tag: SaxesTagPlain): void {
    const name = localName(tag);
    if (name === "trace") {
      this.chooseColumns();
      this.caseIds.push("");
      this.structure = 2;
    } else if (name === "classifier") this.classifiers.set(tag.attributes.name, tag.attributes.keys ?? "");
    else if (name === "event") throw this.fault("this event belongs to no trace");
    else if (this.key !== undefined) this.nested++;
  }

  private inTrace(tag: SaxesTagPlain): void {
    const index = this.caseIds.length - 1;
    if (tag.name === "event" || localName(tag) === "event") {
      if (this.rows >= this.cases.length) this.cases = withRoomAt(this.cases, this.rows);
      this.cases[this.rows++] = index;
      this.structure = 3;
      return;
    }
    const { key, value } = this;
    if (key === undefined) throw this.fault(`<${tag.name}> is out of place, or lacks its key`);
    if (key === this.caseKey) this.caseIds[index] = detached(value ?? "");
    else if (this.keepsAll) this.store(columnIn(this.caseColumns, key), index, tag);
  }

  private eventAttribute(tag: SaxesTagPlain): void {
    const { key, value } = this;
    if (key === undefined) throw this.fault(`<${tag.name}> is out of place, or lacks its key`);
    if (key === this.times.name) this.times.set(this.rows - 1, value ?? "", this.parser.line);
    else {
      const column = this.keepsAll ? columnIn(this.columns, key) : this.needed.find(({ name }) => name === key);
      if (column) this.store(column, this.rows - 1, tag);
    }
  }

  private store(column: ColumnDraft, row: number, tag: SaxesTagPlain): void {
    const { value } = this;
    if (value === undefined) return;
    column.set(row, value);
    if (column.type === tag.name) return;
    const types = [column.type ?? localName(tag), localName(tag)];
    const numeric = types.every((type) => type === "int" || type === "float");
    column.type = types[0] === types[1] ? types[0] : numeric ? "float" : "string";
  }

  // Classifiers are declared before the first trace.
  private chooseColumns(): string[] {
    if (this.activityKeys) return this.activityKeys;
    const { classifier, activity = NAME, columns = [] } = this.options;
    const keys = classifier === undefined ? [activity] : classifierKeys(this.classifiers.get(classifier) ?? classifier);
    if (keys.length === 0) throw new InputError("the classifier has no keys");
    this.needed = [...keys, LIFECYCLE, ...this.costKeys, ...columns].map((key) => columnIn(this.columns, key));
    return (this.activityKeys = keys);
  }

  private absent(key: string): InputError {
    const known = listed([...this.classifiers.keys()].map(quoted));
    const help = this.options.classifier !== undefined && known ? `; the file's classifiers are ${known}` : "";
    return new InputError(`no event has the attribute ${quoted(key)}${help}`);
  }

  private fault(message: string): InputError {
    return new InputError(message, { line: this.parser.line, column: this.parser.column });
  }
}

function localName({ name }: SaxesTagPlain): string {
  return name.slice(name.indexOf(":") + 1);
}

function columnIn(columns: Map<string, ColumnDraft>, key: string): ColumnDraft {
  let column = columns.get(key);
  if (!column && columns.size >= MOST_KEYS) {
    throw new InputError(`a log with more than ${grouped(MOST_KEYS)} different attributes cannot be converted`);
  }
  if (!column) columns.set(detached(key), (column = new ColumnDraft(detached(key))));
  return column;
}
