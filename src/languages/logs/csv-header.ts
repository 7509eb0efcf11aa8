// Finds a CSV file's separator, its header, and the columns that make it a log.
import Papa from "papaparse";
import { InputError } from "../../base/errors.js";
import { grouped, listed, quoted } from "../../base/wording.js";
import type { ReadingOptions } from "../../engines/mining/options.js";
import { cleanCell } from "./csv-cells.js";
import { classifierKeys } from "./draft.js";
import { looksLikeDate, looksLikeNumber, mayBeDate } from "./time-column.js";

const SEPARATORS = [",", ";", "\t", "|"];
/** The header lies within this many rows; titles and blank rows may come before it. */
export const SAMPLE_ROWS = 50;
/** More than a spreadsheet has. */
const MOST_COLUMNS = 20_000;

/** The usual names of each column, the most telling first, as they read without case, spaces and punctuation. */
const USUAL_NAMES = {
  case: [
    /^caseconceptname$/,
    /^case(id|key|identifier|no|nr|number|name)$/,
    /^(case|trace(id)?|(fall|vorgangs?|zaak)(id|nr|nummer)?|(id(du|del|do)?)?(cas|caso))$/,
    /^((process)?instance|run|session)(id)?$/,
    /caseid/,
  ],
  activity: [
    /^conceptname$/,
    /^activity(name|label|en)?$/,
    /^(aktivität|activiteit|activité|actividad|attività|atividade|aktivitet|tätigkeit|(event|task|action|step)(name|type)?|operation)$/,
    /^(?!.*(instance|id$|time|date)).*activity/,
  ],
  timestamp: [
    /^timetimestamp$/,
    /^(complete|completed|completion|end|finish)(timestamp|datetime|time|date|at)$|^(timestamp|time)(end|complete)$/,
    /^(event)?(timestamp|datetime)$|^event(time|date)$|^(zeitstempel|horodatage|horodateur|tijdstempel|marcatemporal)$/,
    /^(time|date|datum)$/,
    /^(start|started|begin)(timestamp|datetime|time|date|at)$/,
  ],
  lifecycle: [/^lifecycletransition$/, /^lifecycle$/],
  cost: [/^costtotal$/, /^(costs?|kosten|coûts?|cost[eo]s?|custos?)(in)?(eur|usd|gbp|chf)?$/],
  // Celonis orders the events of equal time by this column.
  ties: [/^sorting$/],
};
const END = /^(end|complete|finish|stop)/;
const DURATION = /durat|dauer|duur|durée|elapsed|spent|processing|handling|waiting|service|cycle|lead|effort/;
type Role = keyof typeof USUAL_NAMES;

/** Columns are given by their positions. */
export interface Header {
  separator: string;
  /** How many rows come before the first event. */
  skipped: number;
  names: string[];
  case: number;
  classifier: number[];
  /** No column, one, or a date and a time of day. */
  timestamp: number[];
  /** The columns that hold dates in the first rows. */
  dated: number[];
  lifecycle?: number;
  cost?: number;
  ties?: number;
}

export function findHeader(sample: string, options: ReadingOptions): Header {
  const given = options.separator?.replace(/^(tab|\\t)$/i, "\t") ?? /^"?sep=([^"\n])/i.exec(sample)?.[1];
  if (given !== undefined && !/^[^"\r\n]$/.test(given))
    throw new InputError("--separator must be one character, or tab");
  const candidates = (given === undefined ? SEPARATORS : [given]).flatMap((separator) => {
    const rows = Papa.parse<string[]>(sample, { delimiter: separator, newline: "\n", preview: SAMPLE_ROWS }).data;
    return rows.map((row, index) => {
      const names = row.slice(0, MOST_COLUMNS + 1).map(cleanCell);
      const roles = (["case", "activity"] as const).filter((role) => matching(names, role, options).length > 0).length;
      const width = names.filter(Boolean).length;
      return { separator, names, index, below: rows.slice(index + 1), roles: width > 1 ? roles : 0, width };
    });
  });
  const best =
    candidates.find(({ roles }) => roles === 2) ??
    candidates.reduce((widest, other) => (other.width > widest.width ? other : widest));
  const { separator, names, index, below } = best;
  if (names.length > MOST_COLUMNS)
    throw new InputError(`a log may have at most ${grouped(MOST_COLUMNS)} columns`, { line: index + 1 });
  const chooser = new ColumnChooser(names, index + 1, options);
  return {
    separator,
    skipped: index + 1,
    names,
    case: chooser.required("case"),
    classifier:
      options.classifier === undefined ? [chooser.required("activity")] : chooser.classifier(options.classifier),
    timestamp: chooser.timestamp(below),
    dated: columnsHolding(names, below, looksLikeDate),
    lifecycle: matching(names, "lifecycle", {})[0],
    cost: chooser.optional("cost"),
    ties: options.ties === "file" || options.ties === "reversed" ? undefined : chooser.optional("ties"),
  };
}

const simplified = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The columns with this name or, if there is none, with this name in another case or spacing. */
export function columnsNamed(names: string[], name: string): number[] {
  const exact = positionsWhere(names, (other) => other === name);
  return exact.length > 0 ? exact : positionsWhere(names, (other) => simplified(other) === (simplified(name) || name));
}

function matching(names: string[], role: Role, options: ReadingOptions): number[] {
  if (options[role] !== undefined) return columnsNamed(names, options[role]);
  const simple = names.map(simplified);
  const byPattern = USUAL_NAMES[role].map((pattern) => positionsWhere(simple, (name) => pattern.test(name)));
  return byPattern.find((found) => found.length > 0) ?? [];
}

function positionsWhere(names: string[], test: (name: string, position: number) => boolean): number[] {
  return [...names.keys()].filter((position) => test(names[position], position));
}

/** The columns in which most of the filled cells pass the test. */
function columnsHolding(names: string[], rows: string[][], test: (cell: string) => boolean): number[] {
  return positionsWhere(names, (_, position) => {
    const cells = rows.map((row) => cleanCell(row[position] ?? "")).filter(Boolean);
    return cells.filter(test).length > cells.length / 2;
  });
}

class ColumnChooser {
  constructor(
    private readonly names: string[],
    private readonly line: number,
    private readonly options: ReadingOptions,
  ) {}

  required(role: Role): number {
    return this.single(matching(this.names, role, this.options), role, this.options[role]);
  }

  optional(role: Role): number | undefined {
    return this.options[role] === undefined ? matching(this.names, role, {})[0] : this.required(role);
  }

  classifier(keys: string): number[] {
    const parts = columnsNamed(this.names, keys).length > 0 ? [keys] : classifierKeys(keys);
    if (parts.length === 0) throw new InputError("the classifier has no keys");
    return parts.map((key) => this.single(columnsNamed(this.names, key), "classifier", key));
  }

  timestamp(rows: string[][]): number[] {
    const { names } = this;
    const { timestamp } = this.options;
    if (timestamp === "none") return [];
    const usual = matching(names, "timestamp", this.options);
    if (timestamp !== undefined && usual.length === 0) {
      return timestamp.split("+").map((name) => this.single(columnsNamed(names, name.trim()), "timestamp", name));
    }
    const holding = (test: (cell: string) => boolean): number[] => columnsHolding(names, rows, test);
    const isCalled = (pattern: RegExp, position: number): boolean => pattern.test(simplified(names[position] ?? ""));
    const clocks = holding((cell) => /^\d\d?:\d\d[\d:.,]*\s*([ap]m)?$/i.test(cell)).filter(
      (position) => !isCalled(DURATION, position),
    );
    const days = holding((cell) => looksLikeDate(cell) && !cell.includes(":"));
    const dated = holding(looksLikeDate);
    const ends = dated.filter((position) => isCalled(END, position));
    // Beside a column of dates, numbers under "time" may well be durations.
    const isDoubtful = !timestamp && isCalled(/^time$/, usual[0]) && holding(looksLikeNumber).includes(usual[0]);
    const named = isDoubtful ? [...new Set([...usual, ...dated])] : usual;
    // Dates that cannot be read must be refused, since the file's order may be any.
    const found = [named, ends, dated].find((columns) => columns.length > 0) ?? holding(mayBeDate);
    if (found.length === 0) return [];
    // A date and a time of day in columns of their own.
    const pair = [days, clocks].map((kind) => (kind.length === 1 ? kind : kind.filter((each) => found.includes(each))));
    const split = pair.every((kind) => kind.length === 1) && found.every((each) => pair.flat().includes(each));
    return split ? pair.flat() : [this.single(found, "timestamp")];
  }

  private single(found: number[], option: string, given?: string): number {
    if (found.length === 1) return found[0];
    const spelt = (names: string[]): string => listed(names.filter(Boolean).map(quoted));
    const fault =
      found.length > 1
        ? `${spelt(found.map((position) => this.names[position]))} could each be the ${option}`
        : `${given === undefined ? `no column looks like the ${option}` : `there is no column ${quoted(given)}`} among ${spelt(this.names)}`;
    throw new InputError(`${fault}; name the column with --${option}`, { line: this.line });
  }
}
