import { type Report, type Status, statusOf, worstStatus } from "../base/report.js";
import { nodeHost } from "../entries/node-host.js";
import type { Options, Sink } from "../languages/options.js";
import { renderText } from "../report/text.js";
import { type Api, createApi } from "../tasks/api.js";
import { OutputFile, readText } from "./files.js";
import { ProgressLine } from "./progress.js";

/** A command's options as typed. Where the API takes text or a sink, the command takes a file's name. */
export type Flags = Omit<Options, "properties" | "repaired"> & {
  json?: boolean;
  verbose?: boolean;
  report?: string;
  properties?: string;
  repaired?: string;
};

/** What a command's action works with. */
export interface Invocation {
  api: Api;
  options: Options;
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
  const { json, verbose, properties, repaired, ...rest } = flags;
  const progress = new ProgressLine();
  const interruption = new AbortController();
  process.on("SIGINT", () => (interruption.signal.aborted ? process.exit(INTERRUPTED) : interruption.abort()));

  const outputs: OutputFile[] = [];
  const output = (path: string): Sink => {
    const file = new OutputFile(path, properties === undefined ? inputs : [...inputs, properties]);
    outputs.push(file);
    return file.write;
  };
  const options: Options = {
    ...rest,
    properties: properties === undefined ? undefined : await readText(properties),
    repaired: repaired === undefined ? undefined : output(repaired),
    signal: interruption.signal,
    onProgress: progress.show,
  };

  let status: Status = 0;
  const colour = Boolean(process.stdout.isTTY) && process.stdout.hasColors();
  const emit = async (report: Report): Promise<void> => {
    progress.clear();
    const unfinished = report.error || report.results.some(({ property }) => property === "finished");
    const written = unfinished ? [] : outputs.filter((file) => file.commit()).map(({ path }) => `  wrote ${path}\n`);
    const text = json ? `${JSON.stringify(report)}\n` : renderText(report, { colour, verbose }) + written.join("");
    process.exitCode = status = worstStatus([status, statusOf(report)]);
    await new Promise((resolve) => process.stdout.write(text, resolve));
  };
  await action({ api: createApi(nodeHost), options, output, emit });
}
