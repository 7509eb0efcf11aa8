// Runs the samples of the manual, follows its links, and holds its names against the product's.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import * as api from "../build/node.js";
import { scratchFolder, soundly } from "./support/product.js";

const read = (path) => readFileSync(path, "utf8");
const filesIn = (folder, extension) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));
const captures = (text, pattern) => Array.from(text.matchAll(pattern), ([, capture]) => capture);
const lacking = (wanted, present) => [...new Set(wanted)].filter((each) => !present.includes(each));

const pages = ["README.md", ...filesIn("docs", ".md")];
/** Commands that keep running, or need a server, have tests of their own. */
const LONG_RUNNING = /soundly (ui|worker)|--queue|--watch/;
const BLOCK = /^```(\w*)\n([^]*?)^```/gm;
const NOTATIONS = ["scel", "multiquatex", "spec"];

const blocksOf = (text) => Array.from(text.matchAll(BLOCK), ([, language, code]) => ({ language, code }));

/** The commands of a block, each with the output that is shown after its `$` prompt. */
function commandsOf({ language, code }) {
  const lines = code.replaceAll("\\\n", " ");
  const entries = language === "sh" ? lines.split("\n") : lines.split(/^\$ /m).slice(1);
  return entries
    .map((entry) => entry.replace(/^npm ci && /, "").split("\n"))
    .map(([command, ...shown]) => ({ command, shown }))
    .filter(({ command }) => command.startsWith("npx soundly") && !LONG_RUNNING.test(command));
}

/** A seed of the sample's own comes later, and so wins. */
const seeded = (command) => command.replace(/npx soundly (check|compare|simulate)/g, "$& --seed 1");

// A page may wrap lines, leave lines out, and shorten one with "...".
function expectShown(shown, output) {
  const squeezed = (text) => ` ${text.trim().replace(/\s+/g, " ")} `;
  let rest = squeezed(output);
  for (const piece of shown.flatMap((line) => line.split("...")).filter((each) => each.trim() !== "")) {
    const wanted = squeezed(piece);
    expect(rest).toContain(wanted);
    rest = rest.slice(rest.indexOf(wanted) + wanted.length - 1);
  }
}

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page) =>
  captures(read(page).replace(BLOCK, ""), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

// A folder that holds the examples, with the package installed.
function userFolder() {
  const folder = scratchFolder();
  cpSync("examples", join(folder, "examples"), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/soundly"));
  return folder;
}

describe.each(pages)("%s", (page) => {
  const text = read(page);
  const blocks = blocksOf(text);
  const commands = blocks.flatMap(commandsOf);
  const scripts = blocks.filter(({ language }) => language === "js").map(({ code }) => code);
  const programs = scripts.filter((code) => code.includes('"examples/'));
  const pageScripts = lacking(scripts, programs);
  const models = blocks.filter(({ language }) => NOTATIONS.includes(language));

  test("links to files and headings that exist", () => {
    const links = captures(text.replace(BLOCK, "").replace(/`[^`\n]*`/g, ""), /\]\((?!https?:)([^)]+)/g);
    const broken = links.filter((link) => {
      const [path, anchor] = link.split("#");
      const target = path === "" ? page : join(dirname(page), path);
      return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  if (commands.length + programs.length > 0)
    test("has samples that come to an answer", { timeout: 180_000 }, () => {
      const options = { cwd: userFolder(), encoding: "utf8" };
      for (const { command, shown } of commands) {
        const { status, stdout, stderr } = spawnSync(
          seeded(command).replaceAll("npx soundly", `"${process.execPath}" "${resolve("build/cli.js")}"`),
          { ...options, shell: true },
        );
        expect([0, 1], `${command}\n${stdout}${stderr}`).toContain(status);
        expectShown(shown, stdout);
      }
      for (const program of programs) {
        const { status, stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", program], options);
        expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      }
    });

  if (pageScripts.length > 0)
    test("has scripts for pages whose imports a bundler finds", async () => {
      const options = { bundle: true, format: "esm", write: false, nodePaths: ["node_modules"] };
      for (const contents of pageScripts) {
        const { errors, warnings } = await build({ ...options, stdin: { contents, resolveDir: userFolder() } });
        expect([...errors, ...warnings]).toEqual([]);
      }
    });

  if (models.length > 0)
    test("has models and queries that can be read", async () => {
      for (const { language, code } of models) {
        const { error, warnings } = await api.info(code, { from: language });
        expect({ error, warnings }).toEqual({ error: undefined, warnings: [] });
      }
    });
});

describe("the manual names", () => {
  const manual = pages.filter((page) => !page.includes("performance")).map(read);

  test("every option of the command, and no other", () => {
    const flagsIn = (text) => captures(text, /(?<![\w-])(--[a-z][a-z-]*)/g);
    const names = captures(soundly("--help").stdout.split("Commands:")[1], /^ {2}(\w+) \[options\]/gm);
    const flags = names.flatMap((name) => flagsIn(soundly(name, "--help").stdout));
    // What belongs to npm, redis-server, the benchmarks and CSS.
    const foreign = /npm (run|install).*|npx --no|redis-server.*|--requirepass|--soundly-\w+/g;
    const documented = flagsIn(manual.join("\n").replace(foreign, ""));
    expect(names).toContain("check");
    expect(lacking(documented, flags)).toEqual([]);
    expect(lacking(flags, [...documented, "--property", "--output"])).toEqual([]);
  });

  test("every finding code that the source spells out, and none that it lacks", () => {
    const source = filesIn("src", ".ts").map(read).join("\n");
    const firstCells = captures(read("docs/findings.md"), /^\| (`.*?)\|/gm);
    const documented = captures(firstCells.join(), /`([^`]+)`/g);
    const given = captures(source, /\b(?:code: |(?:findingAt|finding|advice|warning|violation)\(\s*)"([a-z-]+)"/g);
    expect(given).toContain("join-after-choice");
    // The conversion of BPMN to PNML makes "completion" for itself, and puts it in no Report.
    expect(lacking(given, [...documented, "completion"])).toEqual([]);
    expect(lacking(documented, captures(source, /"([a-z-]+)"/g))).toEqual([]);
  });

  test("every export of the package", () => {
    const entries = read("src/entries/node.ts") + read("src/entries/public.ts");
    const types = [
      ...captures(entries, /^export type \{([^}]*)/gm).flatMap((list) => captures(list, /(\w+)\s*(?:,|$)/g)),
      ...captures(read("src/base/figure.ts"), /^export \w+ (\w+)/gm),
    ];
    expect(lacking([...Object.keys(api), ...types], captures(read("docs/command.md"), /`(\w+)[`(]/g))).toEqual([]);
  });
});
