// What check, explore and info do with folders, globs, several files, --resume and --watch.
import { openSync } from "node:fs";
import { resolve } from "node:path";
import { findFiles, type Found } from "../batch/find-files.js";
import { fingerprint, Journal } from "../batch/journal.js";
import { InputError } from "../base/errors.js";
import { type Report, type Status, statusOf, UNKNOWN, worstStatus } from "../base/report.js";
import { counted, grouped, listed } from "../base/wording.js";
import { nodeHost } from "../entries/node-host.js";
import type { Input } from "../languages/input.js";
import { Summary } from "../report/summary.js";
import { batch } from "../tasks/batch/batch.js";
import type { FileTask } from "../tasks/batch/file-job.js";
import { attempt, inputFile, OutputFile, readText, STANDARD_INPUT } from "./files.js";
import { type Flags, invoke, print } from "./run.js";

export type BatchFlags = Flags & { resume?: string; watch?: boolean };

export async function runBatch(
  task: FileTask,
  paths: string[],
  { resume, watch, ...flags }: BatchFlags,
): Promise<void> {
  if (watch) return watchBatch(task, paths, flags);
  const passedOver: string[] = [];
  const found = await findFiles(paths, inputFile, passedOver);
  const inputs = found.map(({ path }) => path);
  await invoke(flags, resume === undefined ? inputs : [...inputs, resume], async ({ options, emit, notice }) => {
    const tidied = resume === undefined ? undefined : new OutputFile(resume, inputs);
    const journal =
      tidied &&
      (await Journal.open(
        tidied.path,
        attempt(`cannot open ${resume}`, () => openSync(tidied.path, "a+")),
      ));
    // Any JSON output can be resumed from.
    const earlier =
      journal ?? (flags.json || flags.format === "json" ? { fingerprint, recall: () => undefined } : undefined);
    let done = 0;
    for await (const report of batch(task, found.map(inputOf), { ...options, earlier }, nodeHost)) {
      attempt(`cannot write ${resume}`, () => journal?.record(report));
      await emit(report);
      done++;
    }
    journal?.close(tidied!.write);
    tidied?.commit();
    if (passedOver.length > 0) notice(`left out ${listed(passedOver)}: name such a file or link to have it taken`);
    if (journal?.reused) notice(`took ${counted(journal.reused, "Report")} from ${resume}`);
    if (done === found.length) return;
    notice(`stopped after ${grouped(done)} of ${counted(found.length, "file")}`);
    process.exitCode = worstStatus([(process.exitCode ?? 0) as Status, UNKNOWN]);
  });
}

/** Each round runs the files that are new or have changed, and the summary and exit status are of all as they stand. */
async function watchBatch(task: FileTask, paths: string[], flags: Flags): Promise<void> {
  const { format = flags.json ? "json" : "text", properties } = flags;
  if (format !== "text" && format !== "json") throw new InputError("--watch prints text or JSON");
  if (paths.includes(STANDARD_INPUT)) throw new InputError("--watch cannot watch standard input");
  const { changesIn } = await import("../batch/watch.js");
  const latest = new Map<string, Report>();
  await invoke({ ...flags, summary: false }, paths, async ({ options, emit, notice }) => {
    for await (const changed of changesIn(properties === undefined ? paths : [...paths, properties], options.signal!)) {
      if (properties !== undefined && changed.has(resolve(properties))) {
        options.properties = await readText(properties).catch(() => options.properties);
        latest.clear();
      }
      const found = await findFiles(paths, inputFile);
      const present = new Set(found.map(({ path }) => path));
      const gone = [...latest.keys()].filter((path) => !present.has(path) && latest.delete(path));
      const due = found.filter(({ path }) => !latest.has(path) || changed.has(resolve(path)));
      if (due.length + gone.length === 0) continue;
      for await (const report of batch(task, due.map(inputOf), options, nodeHost)) {
        latest.set(report.file, report);
        await emit(report);
      }
      const summary = new Summary();
      for (const report of latest.values()) summary.add(report);
      const unfinished = latest.size < present.size ? UNKNOWN : 0;
      process.exitCode = worstStatus([...[...latest.values()].map(statusOf), unfinished]);
      if (format === "text" && latest.size > 1) await print(`\n${summary.text}`);
      if (!options.signal!.aborted) notice("watching for changes; Ctrl-C stops");
    }
  });
}

function inputOf({ path, complaint }: Found): Input {
  if (complaint === undefined) return inputFile(path);
  const next = (): Promise<never> => Promise.reject(new InputError(complaint));
  return { name: path, content: { [Symbol.asyncIterator]: () => ({ next }) } };
}
