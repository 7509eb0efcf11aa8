import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { kanban } from "../../bench/models/nets.js";
import { check, explore } from "../../src/entries/node.js";
import { answers, scratchFolder, soundly } from "../support/product.js";

const SOUND = "examples/order.yawl";
const UNSOUND = "examples/claim.yawl";
const linesOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

function fileWith(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

describe("the exit status", () => {
  test.each([
    [0, ["check", SOUND]],
    [1, ["check", UNSOUND]],
    [1, ["check", SOUND, UNSOUND]],
    [2, ["check", UNSOUND, "no-such-file.pnml"]],
    [2, ["check", SOUND, "-p", "sund"]],
    [2, ["check", SOUND, "--timeout", "soon"]],
    [2, ["frobnicate"]],
    [0, ["check", "--help"]],
  ])("is %i for %j", (status, args) => {
    const ended = soundly(...args);
    expect(ended.status).toBe(status);
    expect(ended.stdout + ended.stderr).not.toMatch(/\n\s+at |internal error/);
  });

  test("is 3 at a limit, which the reason names", () => {
    const ended = soundly(
      "explore",
      fileWith("large.pnml", kanban(9)),
      "--engine",
      "explicit",
      "--memory",
      "4",
      "--json",
    );
    expect(ended.status).toBe(3);
    expect(linesOf(ended)[0].results[0].reason).toMatch(/at least [\d,]+ states; the memory limit of 4 MB .* --memory/);
  });
});

test("a bad file has its own Report, and the others go on", () => {
  const empty = fileWith("empty.pnml", "");
  const reports = linesOf(soundly("check", empty, SOUND, "--json", "-p", "safe", "-p", "sound"));
  expect(reports.map(({ file }) => file)).toEqual([empty, SOUND]);
  expect(reports[0].error.message).toBe("the file is empty");
  expect(reports[1].results.map(({ property }) => property)).toEqual(["safe", "sound"]);
});

test("an output never replaces an input, and a failed one leaves nothing behind", () => {
  const path = fileWith("net.pnml", kanban(1));
  expect(soundly("convert", path, path).stderr).toContain("is an input");
  expect(soundly("convert", path, "-", "--to", "dot").stderr).toContain("cannot go to standard output");
  expect(readFileSync(path, "utf8")).toBe(kanban(1));
  const folder = scratchFolder();
  expect(soundly("convert", fileWith("cut.pnml", kanban(1).slice(0, 300)), join(folder, "out.pnml")).status).toBe(2);
  expect(readdirSync(folder)).toEqual([]);
});

test("Ctrl-C prints what is known", async () => {
  const path = fileWith("large.pnml", kanban(30));
  const child = spawn(process.execPath, ["build/cli.js", "explore", SOUND, path, "--engine", "explicit", "--json"]);
  let stdout = "";
  child.stdout.on("data", (chunk) => (stdout += chunk)).once("data", () => child.kill("SIGINT"));
  const [status] = await once(child, "close");
  expect(status).toBe(3);
  expect(linesOf({ stdout })[1].results[0].reason).toContain("stopped on request");
});

test("the API reports progress, and stops on a signal", async () => {
  const stop = new AbortController();
  const seen = [];
  const onProgress = (progress) => seen.push(progress) > 1 && stop.abort();
  const report = await explore(kanban(30), { engine: "explicit", threads: 1, signal: stop.signal, onProgress });
  expect(seen[1]).toMatchObject({ activity: "exploring", unit: "states" });
  expect(answers(report).states).toBe("unknown");
});

describe("formulas", () => {
  test("with sup give the most tokens that places hold together", async () => {
    const property = ["sup: work1", "sup: work1 + free1 + work2", "sup: work1 + work1", "sup{work2}: work1"];
    const { results } = await check(kanban(2), { property });
    expect(results.map(({ value }) => value)).toEqual([2, 4, 4, undefined]);
    expect(results[3].error.message).toContain("sup: p + q");
  });

  test("speak of places, and come with a shortest run", async () => {
    const property = [
      "E<> done1 = 2",
      "A[] free1 + work1 + redo1 + done1 == 2",
      "A[] not deadlock",
      "E<> work4 && work1 > 2",
    ];
    const { results } = await check(kanban(2), { property });
    expect(results.map(({ verdict }) => verdict)).toEqual(["holds", "holds", "holds", "violated"]);
    expect(results[0].witness.steps).toHaveLength(4);
  });

  test("that are refused leave the others alone", async () => {
    const { results } = await check(kanban(1), {
      property: ["E<> nowhere", "E<> 1 / work1 > 5", "E<> (", "A<> work1", "safe"],
    });
    expect(results.map(({ error, verdict }) => verdict ?? error.message)).toEqual([
      expect.stringContaining("nothing in the model is called 'nowhere'"),
      "division by zero",
      expect.stringContaining("expected"),
      expect.stringContaining("E<> f"),
      "holds",
    ]);
  });

  test("come from the contest's files, and leave as its result lines", () => {
    const tokens = (...places) => places.map((place) => `<place>${place}</place>`).join("");
    const formulas = {
      full: `<exists-path><finally><integer-le><integer-constant>3</integer-constant><tokens-count>${tokens("work1")}</tokens-count></integer-le></finally></exists-path>`,
      idle: "<all-paths><globally><negation><is-fireable><transition>leave</transition></is-fireable></negation></globally></all-paths>",
      most: `<place-bound>${tokens("work1", "done1", "work2")}</place-bound>`,
      twice: `<all-paths><globally><integer-gt><integer-product><integer-constant>2</integer-constant><tokens-count>${tokens("work1")}</tokens-count></integer-product><integer-constant>0</integer-constant></integer-gt></globally></all-paths>`,
      next: "<all-paths><next><true/></next></all-paths>",
    };
    const properties = Object.entries(formulas).map(
      ([id, formula]) => `<property><id>${id}</id><formula>${formula}</formula></property>`,
    );
    const file = fileWith(
      "formulas.xml",
      `<property-set xmlns="http://mcc.lip6.fr/">${properties.join("")}</property-set>`,
    );
    const { stdout, stderr } = soundly(
      "check",
      fileWith("net.pnml", kanban(3)),
      "--properties",
      file,
      "--format",
      "mcc",
    );
    expect(stderr).toContain("next: <next> is not supported");
    expect(stdout.replace(/ TECHNIQUES.*/g, "")).toBe(
      "FORMULA full TRUE\nFORMULA idle FALSE\nFORMULA most 6\nFORMULA twice FALSE\nFORMULA next CANNOT_COMPUTE\n",
    );
  });
});
