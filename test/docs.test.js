// Runs the samples of the manual, and follows its links.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "./support/product.js";

const pages = [
  "README.md",
  ...readdirSync("docs", { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];
/** Commands that keep running, or need a server, have tests of their own. */
const LONG_RUNNING = /soundly (ui|worker)|--queue|--watch/;

const blocksOf = (text, language) =>
  Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")), ([, code]) => code);

// A folder that holds the examples, with the package installed.
function userFolder() {
  const folder = scratchFolder();
  cpSync("examples", join(folder, "examples"), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/soundly"));
  return folder;
}

describe.each(pages)("%s", (page) => {
  const text = readFileSync(page, "utf8");
  const lines = blocksOf(text, "sh").flatMap((code) => code.replaceAll("\\\n", " ").split("\n"));
  const commands = lines.filter((line) => line.startsWith("npx soundly") && !LONG_RUNNING.test(line));
  const programs = blocksOf(text, "js").filter(
    (code) => code.includes('from "soundly"') && code.includes('"examples/'),
  );

  test("links to files that exist", () => {
    const targets = Array.from(
      text.replace(/```[^]*?```|`[^`\n]*`/g, "").matchAll(/\]\((?!https?:|#)([^)#]+)/g),
      ([, target]) => target,
    );
    expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
  });

  test.runIf(commands.length + programs.length > 0)("has samples that come to an answer", { timeout: 180_000 }, () => {
    const options = { cwd: userFolder(), encoding: "utf8" };
    for (const command of commands) {
      const { status, stdout, stderr } = spawnSync(
        command.replaceAll("npx soundly", `"${process.execPath}" "${resolve("build/cli.js")}"`),
        { ...options, shell: true },
      );
      expect([0, 1], `${command}\n${stdout}${stderr}`).toContain(status);
    }
    for (const program of programs) {
      const { status, stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", program], options);
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    }
  });
});
