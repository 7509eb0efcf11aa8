// Each grammar src/**/NAME.peggy becomes the module "#parsers/NAME", and any of its rules marked "// @start" may begin
// a parse. A line "// @include PATH" appends the rules of a shared *.rules.peggy file.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import peggy from "peggy";
import { filesBelow } from "./files.js";

export function buildParsers(): void {
  mkdirSync("build/parsers", { recursive: true });
  for (const path of filesBelow("src", ".peggy").filter((found) => !found.endsWith(".rules.peggy"))) {
    const text = readFileSync(path, "utf8");
    const included = [...text.matchAll(/^\/\/ @include (\S+)/gm)].map(([, shared]) => join(dirname(path), shared));
    const sources = [path, ...included].map((source) => ({ source, text: readFileSync(source, "utf8") }));
    const allowedStartRules = [...text.matchAll(/^\/\/ @start\n(\w+)/gm)].map(([, rule]) => rule);
    const code = peggy.generate(sources, { output: "source", format: "es", allowedStartRules });
    writeFileSync(`build/parsers/${basename(path, ".peggy")}.js`, code);
  }
}
