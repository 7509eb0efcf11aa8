// Counts a plain net's states with SPIN, the peer of the explicit explorer.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { effectOf, type Net } from "../src/engines/nets/net.js";
import { nodeHost } from "../src/entries/node-host.js";
import { reportOn } from "../src/tasks/session.js";
import { runTimed } from "./command.js";

/** SPIN is told the token bound and the number of states, and its time leaves out generating and compiling its verifier. */
export async function countWithSpin(
  spin: string,
  file: string,
  bound: number,
  states: number,
  folder: string,
): Promise<{ states: number; cpu: number }> {
  const input = readFileSync(file);
  await reportOn(input, {}, nodeHost, async (open) => {
    const [{ net }] = await (await open(input)).nets!();
    writeFileSync(join(folder, "net.pml"), promelaOf(net, bound));
    return { results: [] };
  });
  execFileSync(spin, ["-a", "-o2", "net.pml"], { cwd: folder });
  execFileSync(
    "cc",
    ["-O2", "-w", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DNOBOUNDCHECK", "-DMEMLIM=16000", "-o", "pan", "pan.c"],
    { cwd: folder },
  );
  const { stdout, cpu } = runTimed(
    "./pan",
    ["-E", "-n", `-m${states + 1}`, `-w${Math.ceil(Math.log2(states)) + 1}`],
    folder,
  );
  return { states: Number(/(\S+) states, stored/.exec(stdout)?.[1]), cpu };
}

function promelaOf({ initial, transitions }: Net, bound: number): string {
  const type = bound < 2 ? "bit" : bound < 256 ? "byte" : "int";
  const steps = transitions.map((transition) => {
    const guard = transition.consume.map(({ place, weight }) => `p${place} >= ${weight}`).join(" && ") || "true";
    const updates =
      [...effectOf(transition)].map(([place, change]) => `p${place} = p${place} + (${change})`).join("; ") || "skip";
    return `  :: d_step { ${guard} -> ${updates} }`;
  });
  const places = initial.map((tokens, place) => `${type} p${place} = ${tokens};`);
  return [...places, "active proctype net() {", "  do", ...steps, "  od", "}", ""].join("\n");
}
