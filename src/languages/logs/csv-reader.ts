import Papa from "papaparse";
import { InputError } from "../../base/errors.js";
import { counted, quoted } from "../../base/wording.js";
import type { ReadingOptions } from "../../engines/mining/options.js";
import { ColumnDraft, withRoomAt } from "./column.js";
import { cleanCell, isBlank, otherThanEvent } from "./csv-cells.js";
import { columnsNamed, findHeader, type Header, SAMPLE_ROWS } from "./csv-header.js";
import { type Draft, emptyNotes } from "./draft.js";
import { looksLikeDate, TimeColumn } from "./time-column.js";

const LONGEST_ROW = 1 << 22;
const MOST_ROWS_TOLD = 20;
/** A long number as a spreadsheet rounds it for display. */
const ROUNDED = /^\d[.,]\d{1,5}E\+\d\d$/;

/** Streams the text of a CSV file into a draft. */
export class CsvReader {
  private table?: Table;
  private parser?: Papa.Parser;
  private unparsed = "";
  private endedInReturn = false;
  private line = 1;

  constructor(
    private readonly options: ReadingOptions,
    private readonly keepsAll: boolean,
  ) {}

  write(piece: string): void {
    const text = this.endedInReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    this.endedInReturn = piece.endsWith("\r");
    this.unparsed += text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    const hasSample =
      this.table ??
      (this.unparsed.length > LONGEST_ROW || this.unparsed.split("\n", SAMPLE_ROWS + 1).length > SAMPLE_ROWS);
    if (hasSample) this.parse(this.unparsed, false);
    if (this.unparsed.length > LONGEST_ROW) {
      throw new InputError("this row is longer than 4 MB; a quote may be left open", { line: this.line });
    }
  }

  end(): Draft {
    if (!this.table) this.parse(this.unparsed, false);
    this.parse(this.unparsed, true);
    return this.table!.draft();
  }

  private parse(text: string, isLast: boolean): void {
    const table = (this.table ??= new Table(findHeader(text || "\n", this.options), this.options, this.keepsAll));
    // The so-called fast mode splits the text twice, and is the slower one.
    this.parser ??= new Papa.Parser({ delimiter: table.header.separator, newline: "\n", fastMode: false });
    const { data, errors, meta } = this.parser.parse(text, 0, !isLast) as Papa.ParseResult<string[]>;
    const mayWrap = text.includes('"');
    const faulty = errors[0]?.row;
    for (let index = 0; index < data.length; index++) {
      if (index === faulty && table.isPastHeader) {
        throw new InputError("a quote in this row is not closed, or text follows it", { line: this.line });
      }
      table.add(data[index], this.line++, isLast);
      if (mayWrap) for (const cell of data[index]) if (cell.includes("\n")) this.line += cell.split("\n").length - 1;
    }
    this.unparsed = text.slice(meta.cursor);
  }
}

/** The rows below a header, as columns. */
class Table {
  private readonly ids = new ColumnDraft("case", cleanCell);
  private readonly kept: { position: number; column: ColumnDraft }[] = [];
  private readonly extras = new Map<string, ColumnDraft>();
  private readonly times?: TimeColumn;
  private readonly notes = emptyNotes();
  /** A shorter row lacks a cell that is needed. */
  private readonly leastCells: number;
  private cases = new Int32Array(0);
  private rows = 0;
  private skipped = 0;
  private caseless = 0;
  /** Rows that are no events. */
  private others = 0;

  constructor(
    readonly header: Header,
    private readonly options: ReadingOptions,
    keepsAll: boolean,
  ) {
    const { names, classifier, timestamp, lifecycle, cost, ties } = header;
    for (const position of [...classifier, lifecycle, cost, ties]) this.column(position);
    for (const name of options.columns ?? []) {
      const column = this.column(columnsNamed(names, name)[0]);
      if (column) this.extras.set(name, column);
    }
    const taken = [header.case, ...timestamp, ...(classifier.length === 1 ? classifier : [])];
    for (const position of keepsAll ? names.keys() : []) {
      const usual = position === lifecycle ? "lifecycle:transition" : names[position];
      const name = usual && !this.extras.has(usual) ? usual : `${usual || "column"} ${position + 1}`;
      if (!taken.includes(position)) this.extras.set(name, this.column(position)!);
    }
    if (timestamp.length > 0)
      this.times = new TimeColumn(timestamp.map((position) => names[position]).join("+"), cleanCell);
    this.leastCells = Math.max(header.case, ...classifier) + 1;
  }

  get isPastHeader(): boolean {
    return this.skipped === this.header.skipped;
  }

  /** A row that `endsFile` has no line break after it. */
  add(cells: string[], line: number, endsFile: boolean): void {
    if (!this.isPastHeader) return void this.skipped++;
    const { header, kept } = this;
    const other = otherThanEvent(cells, header, endsFile);
    if (other) {
      if (++this.others <= MOST_ROWS_TOLD)
        this.notes.warnings.push({ message: `this row is ${other}, and no event`, line });
      return;
    }
    const id = this.ids.codeOf(cells[header.case] ?? "");
    if (id === 0 && cells.every(isBlank)) return;
    if (cells.length !== header.names.length) this.checkLength(cells, line, endsFile);
    if (id === 0) return this.leaveOut(line);
    const row = this.rows++;
    if (row >= this.cases.length) this.cases = withRoomAt(this.cases, row);
    this.cases[row] = id - 1;
    for (let index = 0; index < kept.length; index++) kept[index].column.set(row, cells[kept[index].position] ?? "");
    const { timestamp } = header;
    this.times?.set(
      row,
      timestamp.length === 1 ? (cells[timestamp[0]] ?? "") : timestamp.map((at) => cells[at]).join(" "),
      line,
    );
  }

  draft(): Draft {
    const { header, notes, rows, cases, times } = this;
    const { names, separator } = header;
    if (this.caseless > 0) notes.warnings.push({ message: `left out ${counted(this.caseless, "row")} without a case` });
    if (this.others > MOST_ROWS_TOLD) {
      notes.warnings.push({ message: `left out ${counted(this.others - MOST_ROWS_TOLD, "more such row")}` });
    }
    const rounded = this.ids.values.find((id) => ROUNDED.test(id));
    if (rounded) {
      const fault = `a spreadsheet has rounded case ids such as ${quoted(rounded)}, so different cases may have merged`;
      notes.warnings.push({ message: `${fault}; export the column as text` });
    }
    Object.assign(notes.settings, {
      separator: separator === "\t" ? "tab" : `'${separator}'`,
      "cases from": quoted(names[header.case]),
      "activities from": header.classifier.map((position) => quoted(names[position])).join(" + "),
      "times from": "no column",
    });
    return {
      rows,
      caseIds: this.ids.values.slice(1),
      cases,
      classifier: header.classifier.map((position) => this.column(position)!),
      lifecycle: this.column(header.lifecycle),
      costs: this.column(header.cost),
      times,
      sorts: true,
      ranks: this.column(header.ties),
      columns: this.extras,
      caseColumns: new Map(),
      notes,
    };
  }

  private column(position: number | undefined): ColumnDraft | undefined {
    if (position === undefined) return undefined;
    const known = this.kept.find((each) => each.position === position);
    if (known) return known.column;
    const column = new ColumnDraft(this.header.names[position], cleanCell);
    this.kept.push({ position, column });
    return column;
  }

  // Spreadsheets add and drop empty cells at the end of a row.
  private checkLength(cells: string[], line: number, endsFile: boolean): void {
    const { names, separator } = this.header;
    const isShifted = this.isShifted(cells);
    const isShort = isShifted || cells.length < (endsFile ? names.findLastIndex(Boolean) + 1 : this.leastCells);
    if (!isShort && cells.slice(names.length).every(isBlank)) return;
    const lack = isShifted ? "its date stands in another column" : endsFile && "the file may be cut off";
    const cause = isShort
      ? lack
      : `a value that holds ${separator === "\t" ? "a tab" : quoted(separator)} needs quotes`;
    const fault = `this row has ${counted(cells.length, "cell")} where the header has ${names.length}`;
    throw new InputError(cause ? `${fault}; ${cause}` : fault, { line });
  }

  /** Whether the row stops before its time, and ends in a date where other rows have none. */
  private isShifted(cells: string[]): boolean {
    const { timestamp, dated } = this.header;
    const last = cells.length - 1;
    return last < timestamp[0] && !dated.includes(last) && looksLikeDate(cells[last].trim());
  }

  private leaveOut(line: number): void {
    if (this.options.skipCaseless) return void this.caseless++;
    const column = quoted(this.header.names[this.header.case]);
    throw new InputError(`this row has no case in ${column}; fill it in, or leave such rows out with --skip-caseless`, {
      line,
    });
  }
}
