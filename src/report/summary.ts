// Many Reports at a glance: how many files ended how, and which files share a finding.
import { type Report, type Result, type Status, statusOf } from "../base/report.js";
import { counted, grouped } from "../base/wording.js";

const STATUS_WORDS: Record<Status, string> = { 0: "passed", 1: "violated", 3: "unknown", 2: "with errors" };
const FILES_NAMED = 5;

interface Group {
  /** A finding's code or, where there is none, the property and what became of it. */
  title: string;
  count: number;
  /** The first few. */
  files: string[];
}

/** Grows with the kinds of finding, and not with the number of files. */
export class Summary {
  files = 0;
  private readonly statuses = new Map<Status, number>();
  private readonly groupsByTitle = new Map<string, Group>();

  add(report: Report): void {
    const status = statusOf(report);
    this.files++;
    this.statuses.set(status, (this.statuses.get(status) ?? 0) + 1);
    for (const title of titlesOf(report)) {
      const group = this.groupsByTitle.get(title) ?? { title, count: 0, files: [] };
      if (group.count++ < FILES_NAMED) group.files.push(report.file);
      this.groupsByTitle.set(title, group);
    }
  }

  /** The files that did not pass. */
  get faulty(): number {
    return this.files - (this.statuses.get(0) ?? 0);
  }

  /** "12 files: 9 passed, 3 violated". */
  get headline(): string {
    const tallies = ([0, 1, 3, 2] as const)
      .filter((status) => this.statuses.has(status))
      .map((status) => `${grouped(this.statuses.get(status)!)} ${STATUS_WORDS[status]}`);
    return [counted(this.files, "file"), tallies.join(", ")].filter(Boolean).join(": ");
  }

  /** The most common first. */
  get groups(): Group[] {
    return [...this.groupsByTitle.values()].sort((left, right) => right.count - left.count);
  }

  get text(): string {
    const lines = this.groups.flatMap(({ title, count, files }) => [
      `  ${title}: ${counted(count, "file")}`,
      ...files.map((file) => `    ${file}`),
      ...(count > files.length ? [`    and ${grouped(count - files.length)} more`] : []),
    ]);
    // A file's name must not steer the terminal.
    return [this.headline, ...lines].map((line) => `${line.replace(/\p{Cc}+/gu, " ")}\n`).join("");
  }
}

/** The groups that a Report belongs to. */
export function titlesOf({ error, findings = [], results }: Report): Set<string> {
  return new Set([
    ...(error ? ["could not be used"] : []),
    ...findings.map(({ code }) => code),
    ...results.flatMap(titlesOfResult),
  ]);
}

function titlesOfResult({ property, verdict, error, findings = [] }: Result): string[] {
  if (error) return [`${property} was refused`];
  if (findings.length > 0) return findings.map(({ code }) => code);
  return verdict === "violated" || verdict === "unknown" ? [`${property} is ${verdict}`] : [];
}
