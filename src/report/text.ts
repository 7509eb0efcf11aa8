import type { Figure, Table } from "../base/figure.js";
import type { Finding, Problem, Report, Result, Step, Witness } from "../base/report.js";
import { formatEffort, formatLocation, formatNumber, formatValue } from "./format.js";
import { formatFacts, formatMethods, verdictWord } from "./wording.js";

export interface TextStyle {
  colour?: boolean;
  /** Shows every step of a run, every row of a table and the cost of every search. */
  verbose?: boolean;
}

const LONGEST_RUN = 24;
const LONGEST_TABLE = 60;
const WIDEST_CELL = 140;
/** A search is worth a line of its own from this long on. */
const NOTABLE_SECONDS = 0.05;
const INDENT = "  ";
const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
type Tint = keyof typeof CODES;
const VERDICT_TINTS = { holds: "green", violated: "red", unknown: "yellow", advice: "cyan", refused: "red" } as const;

/** A Report as the command prints it. */
export function renderText(report: Report, style: TextStyle = {}): string {
  return new TextView(report, style).render();
}

class TextView {
  private readonly lines: string[] = [];
  /** A finding that several properties share is told once. Timed ones differ by their runs. */
  private readonly told = new Set<string>();

  constructor(
    private readonly report: Report,
    private readonly style: TextStyle,
  ) {}

  render(): string {
    const { file, error, warnings, assumptions = [], results, findings = [], figures = [] } = this.report;
    this.add(0, this.tint("bold", file));
    if (error) this.problem(1, this.tint("red", "error"), error);
    for (const warning of warnings) this.problem(1, this.tint("yellow", "warning"), warning);
    for (const assumption of assumptions) this.add(1, `${this.tint("dim", "assumes:")} ${plain(assumption)}`);
    for (const scope of new Set([...results, ...findings].map((each) => each.scope))) {
      const depth = scope === undefined ? 1 : 2;
      if (scope !== undefined) this.add(1, this.tint("bold", scope));
      this.results(
        depth,
        results.filter((result) => result.scope === scope),
      );
      for (const finding of findings) if (finding.scope === scope) this.finding(depth, finding, true);
    }
    for (const figure of figures) if (this.style.verbose || !figure.detail) this.figure(figure);
    if (!error) this.footer();
    return `${this.lines.join("\n")}\n`;
  }

  private results(depth: number, results: Result[]): void {
    const width = Math.min(
      40,
      results.reduce((widest, { property }) => Math.max(widest, property.length), 0),
    );
    for (const result of results) {
      const word = verdictWord(result);
      const answer = [word && this.tint(VERDICT_TINTS[word], word), plain(formatValue(result))].filter(Boolean);
      this.add(depth, `${plain(result.property).padEnd(width)}  ${answer.join("  ")}`);
      if (result.error) this.problem(depth + 1, "", result.error);
      if (result.reason) this.add(depth + 1, plain(result.reason));
      if (result.details) this.add(depth + 1, this.tint("dim", formatFacts(result.details)));
      if (result.witness) this.witness(depth + 1, result.witness);
      for (const finding of result.findings ?? []) this.finding(depth + 1, finding, false);
    }
  }

  private finding(depth: number, finding: Finding, withSeverity: boolean): void {
    const { scope, code, severity, message, witness, repairs = [] } = finding;
    const key = JSON.stringify([scope, message, witness?.steps[0]?.time === undefined ? undefined : witness]);
    if (this.told.has(key)) return;
    this.told.add(key);
    const tint = severity === "error" ? "red" : severity === "warning" ? "yellow" : "cyan";
    const place = this.tint("dim", `[${[code, formatLocation({ line: finding.line })].filter(Boolean).join(", ")}]`);
    this.add(depth, `${withSeverity ? `${this.tint(tint, severity)}: ` : ""}${plain(message)} ${place}`);
    if (witness) this.witness(depth + 1, witness);
    for (const { description, sound } of repairs) {
      this.add(depth + 1, `${this.tint("green", "repair:")} ${plain(description)}${sound ? " (makes it sound)" : ""}`);
    }
  }

  private witness(depth: number, { steps, loopFrom = steps.length, seed }: Witness): void {
    const tell = (part: Step[]): string => {
      const major = part.filter(({ minor }) => !minor);
      const shown = this.style.verbose || major.length === 0 ? part : major;
      const labels = shown.map(({ label, time }) =>
        plain(time === undefined ? label : `${label} @${formatNumber(time)}`),
      );
      const excess = this.style.verbose ? 0 : labels.length - LONGEST_RUN;
      if (excess > 1) labels.splice(LONGEST_RUN / 3, excess, `… ${excess} steps …`);
      return labels.join(" → ");
    };
    const title = seed === undefined ? "run:" : `run (seed ${seed}):`;
    this.add(depth, `${this.tint("dim", title)} ${tell(steps.slice(0, loopFrom)) || "(at the start)"}`);
    if (loopFrom < steps.length)
      this.add(depth, `${this.tint("dim", "then again and again:")} ${tell(steps.slice(loopFrom))}`);
  }

  private figure(figure: Figure): void {
    if (figure.kind !== "table" && figure.kind !== "trace") return;
    this.add(1, this.tint("bold", figure.scope === undefined ? figure.title : `${figure.title} (${figure.scope})`));
    if (figure.kind === "table") this.table(figure);
    else this.witness(2, figure.witness);
  }

  private table({ columns, rows }: Table): void {
    const shown = this.style.verbose ? rows : rows.slice(0, LONGEST_TABLE);
    const cells = [columns, ...shown].map((row) =>
      row.map((cell) => (typeof cell === "number" ? formatNumber(cell) : this.clipped(plain(cell ?? "-")))),
    );
    const widths = columns.map((_, column) =>
      cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
    const numeric = columns.map((_, column) => shown.every((row) => typeof row[column] !== "string"));
    cells.forEach((row, index) => {
      const line = row.map((cell, column) =>
        numeric[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]),
      );
      this.add(2, index === 0 ? this.tint("dim", line.join("  ").trimEnd()) : line.join("  ").trimEnd());
    });
    if (shown.length < rows.length) this.add(2, `… ${rows.length - shown.length} more rows; --verbose shows all`);
  }

  private clipped(text: string): string {
    return this.style.verbose || text.length <= WIDEST_CELL ? text : `${text.slice(0, WIDEST_CELL - 1)}…`;
  }

  private footer(): void {
    const { settings, effort = [] } = this.report;
    if (settings) this.add(1, this.tint("dim", formatFacts(settings)));
    for (const each of effort) {
      const scope = each.scope === undefined ? "" : `${each.scope}, `;
      if (this.style.verbose || each.seconds >= NOTABLE_SECONDS)
        this.add(1, this.tint("dim", scope + formatEffort(each)));
    }
    this.add(1, this.tint("dim", formatMethods(this.report)));
  }

  private problem(depth: number, title: string, problem: Problem): void {
    this.add(depth, [title, formatLocation(problem), plain(problem.message)].filter(Boolean).join(": "));
  }

  private add(depth: number, line: string): void {
    this.lines.push(INDENT.repeat(depth) + line);
  }

  private tint(tint: Tint, text: string): string {
    return this.style.colour ? `\x1b[${CODES[tint]}m${plain(text)}\x1b[0m` : plain(text);
  }
}

// A user's text must not steer the terminal.
function plain(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}
