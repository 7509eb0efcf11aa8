// Whole processes on the scalable families and on the user's own nets, by engine and thread count.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Report, Series } from "soundly";
import { grouped } from "../../src/base/wording.js";
import { svgReportFile } from "../../src/report/files.js";
import { bestRun } from "../command.js";
import { kanban, philosophers, wideWorkflow } from "../models/nets.js";
import { countWithSpin } from "../spin.js";
import type { Row, SuiteOptions } from "../suite.js";

const FAMILIES: [name: string, make: (size: number) => string, sizes: number[]][] = [
  ["Kanban", kanban, [4, 5, 6]],
  ["philosophers", philosophers, [11, 13, 15]],
  ["wide workflow", wideWorkflow, [9, 10, 12]],
];
const PLOT = "bench/results/scaling.svg";
/** The targets are for searches that dwarf the start of a process. */
const LEAST_STATES_FOR_TARGETS = 1.5e6;

interface Measured {
  wall: number;
  cpu: number;
  states: number;
  bound: number;
  bytes?: number;
}

export default async function* ({ files, peers }: SuiteOptions): AsyncIterable<Row> {
  const folder = mkdtempSync(join(tmpdir(), "soundly-bench-"));
  const nets = files.map((file) => ({ family: "your nets", name: basename(file), file }));
  for (const [family, make, sizes] of files.length > 0 ? [] : FAMILIES) {
    for (const size of sizes) {
      nets.push({ family, name: `${family} ${size}`, file: join(folder, `${nets.length}.pnml`) });
      writeFileSync(nets.at(-1)!.file, make(size));
    }
  }
  const plots = new Map<string, Series>();
  try {
    const start = bestRun(["check", "examples/order.yawl"], 10).wall;
    yield { name: "check examples/order.yawl", seconds: start, target: { text: "under 0.15 s", met: start < 0.15 } };
    for (const { family, name, file } of nets) {
      let alone: Measured | undefined;
      for (const [engine, threads] of configurations()) {
        const setting = engine === "symbolic" ? engine : `${engine}, ${threads} thread${threads > 1 ? "s" : ""}`;
        const measured = measure(file, engine, threads);
        if (!measured) continue;
        addPoint(plots, family, setting, measured);
        yield {
          name: `${name}, ${setting}`,
          seconds: measured.wall,
          ...figuresOf(measured, engine === "explicit" ? alone : undefined),
        };
        if (engine === "explicit") alone ??= measured;
      }
      if (peers.spin && alone) yield await besideSpin(name, peers.spin, file, alone, folder);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  mkdirSync(dirname(PLOT), { recursive: true });
  writeFileSync(
    PLOT,
    await svgReportFile([{ file: "Scaling", results: [], warnings: [], figures: [...plots.values()] }]),
  );
  console.error(`The scaling plot is in ${PLOT}.`);
}

function configurations(): [engine: string, threads: number][] {
  const threads = [1, 2, 4, 8, 16].filter((count) => count <= availableParallelism());
  return [...threads.map((count): [string, number] => ["explicit", count]), ["symbolic", 1]];
}

function measure(file: string, engine: string, threads: number): Measured | undefined {
  const { stdout, wall, cpu } = bestRun(["explore", file, "--engine", engine, "--threads", String(threads)], 2);
  const { results, effort } = JSON.parse(stdout) as Report;
  const [states, , bound] = results.map(({ value }) => Number(value));
  if (Number.isFinite(states)) return { wall, cpu, states, bound, bytes: effort?.[0].bytes };
  console.error(`${file} was not counted by the ${engine} engine: ${stdout}`);
  return undefined;
}

function figuresOf({ wall, states, bytes }: Measured, alone: Measured | undefined): Pick<Row, "figures" | "target"> {
  const count = `${grouped(BigInt(states))} states`;
  if (!bytes) return { figures: count };
  if (alone) return { figures: `${(alone.wall / wall).toFixed(2)} times one thread` };
  const figures = `${count}, ${(states / wall / 1e6).toFixed(1)} million a second, ${(bytes / states).toFixed(1)} bytes each`;
  return {
    figures,
    target: states < LEAST_STATES_FOR_TARGETS ? undefined : { text: "at most 24 bytes", met: bytes <= 24 * states },
  };
}

async function besideSpin(name: string, spin: string, file: string, ours: Measured, folder: string): Promise<Row> {
  const { states, cpu } = await countWithSpin(spin, file, ours.bound, ours.states, folder);
  // SPIN prints large counts rounded to eight digits.
  if (!(Math.abs(states / ours.states - 1) < 1e-7))
    return { name: `${name}, SPIN`, seconds: cpu, figures: `it counts ${states} states` };
  const target =
    ours.states < LEAST_STATES_FOR_TARGETS ? undefined : { text: "at least 5 times", met: cpu >= 5 * ours.cpu };
  return {
    name: `${name}, SPIN`,
    seconds: cpu,
    figures: `soundly is ${(cpu / ours.cpu).toFixed(1)} times as fast, by CPU time`,
    target,
  };
}

function addPoint(plots: Map<string, Series>, title: string, name: string, { states, wall }: Measured): void {
  if (!plots.has(title))
    plots.set(title, { kind: "series", title, xLabel: "million states", yLabel: "seconds", lines: [] });
  const { lines } = plots.get(title)!;
  if (!lines.some((line) => line.name === name)) lines.push({ name, points: [] });
  lines.find((line) => line.name === name)!.points.push({ x: states / 1e6, y: wall });
}
