import { resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { type Report, type Status, statusOf, worstStatus } from "../base/report.js";
import { nodeHost } from "../entries/node-host.js";
import type { Options, Sink } from "../languages/options.js";
import { Summary } from "../report/summary.js";
import { type Api, createApi } from "../tasks/api.js";
import type { QueueOptions } from "../tasks/queue.js";
import { OutputFile, readText, refuseQueueUrls } from "./files.js";
import { type Format, formats } from "./formats.js";
import { ProgressLine } from "./progress.js";

/** A command's options as typed. Where the API takes text or a sink, the command takes a file's name. */
export type Flags = Omit<Options, "properties" | "repaired" | "csv"> &
  QueueOptions & {
    /** Unset by a command that tells the summary itself. */
    summary?: boolean;
    json?: boolean;
    format?: keyof typeof formats;
    verbose?: boolean;
    report?: string;
    properties?: string;
    repaired?: string;
    csv?: string;
  };

/** What a command's action works with. */
export interface Invocation {
  api: Api;
  options: Options & QueueOptions;
  /** Tells something on standard error. */
  notice(message: string): void;
  /** A sink to a file, which appears once the task has succeeded. */
  output(path: string): Sink;
  /** Prints a Report, counts it toward the exit status, and puts the task's output files in place. */
  emit(report: Report): Promise<void>;
}

/** The signal of a second Ctrl-C, as shells report it. */
const INTERRUPTED = 130;

/** Runs a command's action. `inputs` are the paths that no output may replace. */
export async function invoke(
  flags: Flags,
  inputs: string[],
  action: (invocation: Invocation) => Promise<void>,
): Promise<void> {
  const {
    json,
    format: formatName = json ? "json" : "text",
    verbose,
    summary: summarises = true,
    report: reportPath,
    properties,
    repaired,
    csv,
    ...rest
  } = flags;
  const colour = Boolean(process.stdout.isTTY) && process.stdout.hasColors();
  const format: Format = await formats[formatName]({ colour, verbose });
  const progress = new ProgressLine();
  const notice = (message: string): void => {
    progress.clear();
    process.stderr.write(`${message}\n`);
  };

  const protectedPaths = properties === undefined ? inputs : [...inputs, properties];
  refuseQueueUrls(protectedPaths);
  const reportFile = reportPath === undefined ? undefined : new OutputFile(reportPath, protectedPaths);
  const reportFormat = reportPath === undefined ? undefined : formatOfReport(reportPath);
  const outputs: OutputFile[] = [];
  const output = (path: string): Sink => {
    if ([reportFile, ...outputs].some((file) => file && resolve(file.path) === resolve(path)))
      throw new InputError(`${path} is named for two outputs`);
    return outputs[outputs.push(new OutputFile(path, protectedPaths)) - 1].write;
  };
  const options: Invocation["options"] = {
    ...rest,
    draw: reportFile !== undefined,
    properties: properties === undefined ? undefined : await readText(properties),
    repaired: repaired === undefined ? undefined : output(repaired),
    csv: csv === undefined ? undefined : output(csv),
    signal: interruptionBy("SIGINT"),
    onNotice: notice,
    onProgress: progress.show,
  };

  const reports: Report[] = [];
  const summary = new Summary();
  const head = (): string => (summary.files === 0 && format.head) || "";
  const announce = async (files: OutputFile[]): Promise<void> => {
    if (formatName === "text") await print(files.map(({ path }) => `  wrote ${path}\n`).join(""));
  };
  const emit = async (report: Report): Promise<void> => {
    const text = head() + format.each(report);
    summary.add(report);
    if (reportFile) reports.push(report);
    process.exitCode = worstStatus([(process.exitCode ?? 0) as Status, statusOf(report)]);
    const unfinished = report.error || report.results.some(({ property }) => property === "finished");
    const written = unfinished ? [] : outputs.filter((file) => file.commit());
    await progress.makeWayFor(text, print);
    format.asides?.(report).forEach(notice);
    await announce(written);
    for (const file of unfinished ? [] : outputs)
      if (!written.includes(file)) notice(`there is nothing to write to ${file.path}`);
  };
  await action({ api: createApi(nodeHost), options, output, emit, notice }).finally(() => progress.clear());

  if (summarises) await print(head() + (format.tail?.(summary) ?? ""));
  if (summarises && !format.summarises && summary.files > 1) process.stderr.write(summary.text);
  if (!reportFile) return;
  reportFile.write(await (await import("./report-file.js")).reportText(reports, reportFormat!));
  reportFile.commit();
  await announce([reportFile]);
}

/** Aborts at the first of these signals. A second ends the process at once. */
export function interruptionBy(...signals: NodeJS.Signals[]): AbortSignal {
  const interruption = new AbortController();
  for (const signal of signals)
    process.on(signal, () => (interruption.signal.aborted ? process.exit(INTERRUPTED) : interruption.abort()));
  return interruption.signal;
}

function formatOfReport(path: string): "html" | "svg" {
  if (/\.(html?|svg)$/i.test(path)) return /svg$/i.test(path) ? "svg" : "html";
  throw new InputError("--report writes a file whose name ends in .html or .svg");
}

// Waiting for each write keeps memory level when the reader is slow.
export async function print(text: string): Promise<void> {
  if (text !== "") await new Promise((written) => process.stdout.write(text, written));
}
