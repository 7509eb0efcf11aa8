// Usage: npm run bench -- [SUITE...] [--file MODEL]... [--peer NAME=PATH]...
import { readdirSync } from "node:fs";
import { register } from "node:module";
import { parseArgs } from "node:util";
import type { Suite } from "./suite.js";

register("./styles-as-text.ts", import.meta.url);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { file: { type: "string", multiple: true }, peer: { type: "string", multiple: true } },
});
const known = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
if (positionals.some((name) => !known.includes(name))) {
  console.error(`The suites are: ${known.join(", ")}`);
  process.exit(2);
}
const peers = Object.fromEntries((values.peer ?? []).map((peer) => peer.split(/=(.*)/)));

for (const name of positionals.length > 0 ? positionals : known) {
  const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
  console.log(`\n## ${name}\n\n| Case | Seconds | Figures | Target |\n| --- | --: | --- | --- |`);
  for await (const { name: row, seconds, figures = "", target } of suite({ files: values.file ?? [], peers })) {
    const aim = target ? `${target.text}: ${target.met ? "met" : "missed"}` : "";
    console.log(`| ${row} | ${seconds.toPrecision(3)} | ${figures} | ${aim} |`);
  }
}
