// The JSON lines from which a run resumes.
import { createHash } from "node:crypto";
import { closeSync, createReadStream, fstatSync, ftruncateSync, readSync, writeFileSync } from "node:fs";
import { version } from "../../package.json";
import { InputError } from "../base/errors.js";
import type { Sink } from "../languages/options.js";
import type { BatchReport, EarlierReports } from "../tasks/batch/batch.js";
import type { FileJob } from "../tasks/batch/file-job.js";

const REPORT_START = '{"file":';
const NEWLINE = 10;

/** Covers the version, the task, the options, and the file's name and bytes. */
export function fingerprint({ content, ...question }: FileJob): string {
  return createHash("sha256")
    .update(JSON.stringify([version, question]))
    .update(content)
    .digest("base64url");
}

/** Where a file's latest Report stands. The Reports themselves stay on the disk. */
interface Line {
  fingerprint?: string;
  start: number;
  length: number;
}

/** Each new Report is appended at once, so that a run that is killed loses none. */
export class Journal implements EarlierReports {
  readonly fingerprint = fingerprint;
  /** How many Reports were taken over. */
  reused = 0;
  private readonly lines = new Map<string, Line>();
  private readonly recalled = new WeakSet<BatchReport>();
  private lineCount = 0;
  private size = 0;

  private constructor(
    private readonly path: string,
    private readonly file: number,
  ) {}

  /** `file` is open for reading and appending. If it holds anything but Reports, it is refused and left as it is. */
  static async open(path: string, file: number): Promise<Journal> {
    const journal = new Journal(path, file);
    const [own, output] = [fstatSync(journal.file), fstatSync(process.stdout.fd)];
    if (own.ino === output.ino && own.dev === output.dev)
      throw new InputError(`--resume writes ${path} itself; do not redirect the output to it`);
    await journal.index();
    return journal;
  }

  recall(name: string, fingerprint: string): BatchReport | undefined {
    const line = this.lines.get(name);
    if (line?.fingerprint !== fingerprint) return undefined;
    const report = JSON.parse(this.textOf(line)) as BatchReport;
    this.recalled.add(report);
    return report;
  }

  record(report: BatchReport): void {
    if (this.recalled.has(report)) return void this.reused++;
    const text = `${JSON.stringify(report)}\n`;
    writeFileSync(this.file, text);
    const length = Buffer.byteLength(text);
    // Another run may have appended to the same file.
    this.size = fstatSync(this.file).size - length;
    this.note(report, length);
  }

  /** If some lines have been superseded, `rewrite` gets the latest of each file. */
  close(rewrite: Sink): void {
    if (this.lineCount > this.lines.size) for (const line of this.lines.values()) rewrite(this.textOf(line));
    closeSync(this.file);
  }

  private async index(): Promise<void> {
    let pieces: Buffer[] = [];
    for await (let chunk of createReadStream(this.path) as AsyncIterable<Buffer>) {
      for (let end; (end = chunk.indexOf(NEWLINE) + 1) > 0; chunk = chunk.subarray(end)) {
        const line = Buffer.concat([...pieces, chunk.subarray(0, end)]);
        this.note(this.parse(line.toString()), line.length);
        pieces = [];
      }
      pieces.push(chunk);
    }
    const rest = Buffer.concat(pieces);
    if (isCutOffReport(rest.toString())) return ftruncateSync(this.file, this.size);
    this.note(this.parse(rest.toString()), rest.length + 1);
    writeFileSync(this.file, "\n");
  }

  private parse(line: string): BatchReport {
    const report = jsonOf(line) as BatchReport | undefined;
    if (typeof report?.file === "string" && Array.isArray(report.results)) return report;
    throw new InputError(`${this.path}: line ${this.lineCount + 1} is no Report; --resume takes the output of --json`);
  }

  private note({ file, fingerprint }: BatchReport, length: number): void {
    this.lines.set(file, { fingerprint, start: this.size, length });
    this.size += length;
    this.lineCount++;
  }

  private textOf({ start, length }: Line): string {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.file, bytes, 0, length, start);
    return bytes.toString();
  }
}

/** A run that was killed may have left the start of a line, which is never whole JSON. */
function isCutOffReport(text: string): boolean {
  return REPORT_START.startsWith(text.slice(0, REPORT_START.length)) && jsonOf(text) === undefined;
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
