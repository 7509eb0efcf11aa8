import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { moduleSimulator, programSimulator } from "../../build/node.js";
import counter from "../../examples/simulators/counter.mjs";
import { example, scratchFolder } from "../support/product.js";
import { ask, casesOf, covers, file, logOf, run } from "./support.js";

const QUERIES = ['E[ at(150, "queue") ]', 'E[ within(40, "full") ]', 'E[ atTime(9.5, "queue") ]'];

function moduleWith(step) {
  const path = join(scratchFolder(), "model.mjs");
  writeFileSync(
    path,
    `import { writeFileSync } from "node:fs";
    let n, seed; export const reset = (s) => { n = 0; seed = s; }; export const observe = () => n;
    export function step() { n++; ${step} }`,
  );
  return moduleSimulator(path, { stepTimeout: 600 });
}

describe("a user's simulator", () => {
  test("gives the same digits and log in this process, and in one or several others", async () => {
    const options = { property: QUERIES, samples: 120, const: "arrival=0.4" };
    const [near, far] = [{ name: "counter", create: counter }, moduleSimulator("examples/simulators/counter.mjs")];
    const { results } = await run(near, options);
    expect((await run(far, options)).results).toEqual(results);
    expect((await run(far, { ...options, threads: 2 })).results).toEqual(results);
    const logged = { ...options, samples: 5, observe: ["queue"] };
    expect(await logOf(far, logged)).toBe(await logOf(near, logged));
  });

  test.skipIf(spawnSync("python3", ["--version"]).status !== 0)("may be written in Python", async () => {
    const program = programSimulator(["python3", "examples/simulators/counter.py"]);
    expect(covers(await ask(program, 'E[ at(1, "queue") ]', { samples: 300, const: { arrival: 0.2 } }), 0.2)).toBe(
      true,
    );
  });

  test("takes only the constants that it lists", async () => {
    const refusal = async (model, options) => (await run(model, options)).error.message;
    for (const model of [{ name: "counter", create: counter }, moduleSimulator("examples/simulators/counter.mjs")]) {
      const message = "the simulator has no constant 'arival'; it has 'arrival'";
      expect(await refusal(model, { const: "arival=0.4" })).toBe(message);
      expect(await refusal(model, { const: "arrival=0.3", againstConst: "arival=0.4" })).toBe(message);
    }
    expect(await refusal(moduleWith(""), { const: "n=1" })).toMatch(/no constant 'n'; it must list/);
  });

  test.each([
    ["throws", 'throw new Error("boom")', /boom/],
    ["exits", "process.exit(4)", /exited with status 4/],
  ])("that %s gives the seed that repeats it", async (_, fault, message) => {
    const model = moduleWith(`if (n === 7 && seed % 5 === 0) { ${fault} }`);
    const { error } = await run(model, { property: ['E[ at(20, "n") ]'] });
    expect(error.message).toMatch(message);
    const seed = Number(/--replay (\d+)/.exec(error.message)[1]);
    expect(seed % 5).toBe(0);
    const replayed = await run(model, { replay: seed });
    expect(replayed.results[0].error.message).toMatch(message);
    expect(replayed.figures[0].rows).toHaveLength(7);
  });

  test("that hangs gives the seed that repeats it", async () => {
    const mark = join(scratchFolder(), "hanging");
    const hang = `writeFileSync(${JSON.stringify(mark)}, ""); for (;;);`;
    // No time passes for the timeout until the simulator hangs, however slow the machine is.
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const watch = setInterval(() => existsSync(mark) && vi.runOnlyPendingTimers(), 20);
    onTestFinished(() => {
      clearInterval(watch);
      vi.useRealTimers();
    });
    const model = moduleWith(`if (n === 7 && seed % 5 === 0) { ${hang} }`);
    const { error } = await run(model, { property: ['E[ at(20, "n") ]'] });
    expect(error.message).toMatch(/no answer for 600 s/);
    expect(Number(/--replay (\d+)/.exec(error.message)[1]) % 5).toBe(0);
  });

  test("that throws is told its line", async () => {
    const { error } = await run(moduleWith("if (n === 3) null.x;"), { property: ['E[ at(20, "n") ]'] });
    expect(error.message).toMatch(/after 2 steps .* \(.*\.mjs, line \d+\); repeat it/);
  });

  test.each([
    ["ignores its seed", "return String(Math.random());"],
    ["keeps state over a reset", "return String((globalThis.total = (globalThis.total ?? 0) + 1));"],
  ])("that %s is refused", async (_, step) => {
    const { error } = await run(moduleWith(step), { property: ['E[ at(20, "n") ]'] });
    expect(error.message).toMatch(/two runs with the seed \d+ differ in step 1; reset must/);
  });

  test("may end, get stuck, and keep its own time", async () => {
    const model = moduleWith(
      'return n < 3 ? { activity: "=go,\\n", time: n / 4, state: "S" } : seed % 2 ? "deadlock" : false;',
    );
    const { results } = await run(model, {
      property: ['E[ at(99, "deadlock") ]', 'E[ at(99, "n") ]', 'E[ at(2, "time") ]'],
      samples: 200,
    });
    expect(covers(results[0], 0.5)).toBe(true);
    expect(results.slice(1).map(({ value }) => value)).toEqual([3, 0.5]);
    expect(await logOf(model, { samples: 1 })).toContain(`"'=go,\n",0.25,,S`);
  });

  test.each([
    [["no-such-program"], /cannot be started/],
    [[process.execPath, "-e", "console.log('hello'); process.stdin.resume()"], /not JSON: 'hello'/],
  ])("that is no simulator is refused", async (command, message) => {
    expect((await run(programSimulator(command))).error.message).toMatch(message);
  });
});

describe("chains and nets", () => {
  const decay = file(
    "m.sm",
    `ctmc const double r; module m x : [0..3] init 3; [fall] x>0 -> r*x : (x'=x-1); endmodule
    label "gone" = x=0; rewards "left" true : 2*x; endrewards`,
  );

  test("a CTMC is observed by variable, label, expression and reward", async () => {
    const property = ["x", "gone", "x>0 & x<3", "left", "deadlock"].map((name) => `E[ atTime(1, "${name}") ]`);
    const { results } = await run(decay, { property, const: "r=0.5", samples: 20_000 });
    const alive = Math.exp(-0.5);
    const gone = (1 - alive) ** 3;
    [3 * alive, gone, 1 - gone - alive ** 3, 6 * alive, gone].forEach((truth, index) =>
      expect(covers(results[index], truth)).toBe(true),
    );
  });

  const walk = file(
    "m.pm",
    "dtmc module m x : [0..40] init 20; [] x>0 & x<40 -> 0.5:(x'=x+1) + 0.5:(x'=x-1); endmodule",
  );

  test("the digits are the same on any number of threads, and right", async () => {
    const property = [
      'f() = if s.rval("terminated") then s.rval("steps") else # f() fi; E[ f() ]',
      'E[ within(9999, "x=40") ]',
    ];
    const [one, two] = [
      await run(walk, { property, samples: 60_000 }),
      await run(walk, { property, samples: 60_000, threads: 2 }),
    ];
    expect(two.results).toEqual(one.results);
    expect([covers(one.results[0], 400), covers(one.results[1], 0.5)]).toEqual([true, true]);
  });

  test("a condition that a query waits for is computed in real numbers", async () => {
    const query = 'f() = if floor(s.rval("x") * 1e4) * floor(1e5) == 21e9 then 1 else # f() fi; E[ f() ]';
    const rising = file("m.pm", "dtmc module m x : [0..40]; [] x<40 -> (x'=x+1); endmodule");
    expect((await ask(rising, query, { samples: 10 })).value).toBe(1);
  });

  test("a log holds the very runs that were estimated, and each replays from its id", async () => {
    const options = { property: ['E[ at(30, "x") ]'], samples: 50 };
    const cases = casesOf(await logOf(walk, { ...options, observe: ["x"] }));
    const mean = [...cases.values()].reduce((sum, events) => sum + Number(events.at(-1).x), 0) / 50;
    expect((await run(walk, options)).results[0].value).toBeCloseTo(mean, 9);
    const [id, events] = [...cases][17];
    const { rows } = (await run(walk, { replay: Number(id), steps: 30, observe: ["x"] })).figures[0];
    expect(rows.slice(1).map((row) => String(row[2]))).toEqual(events.slice(0, -1).map(({ x }) => x));
  });

  test("a sound net always completes, and an unsound one is seen to get stuck", async () => {
    const chances = async (name) => (await run(example(name))).results.map(({ value }) => value);
    expect(await chances("order.yawl")).toEqual([1, 0]);
    expect((await chances("claim.yawl"))[1]).toBeGreaterThan(0.2);
  });

  test("a BPMN task and an end event can be observed", async () => {
    const property = ["Check stock", "Reorder goods", "Parcel sent"].map((name) => `E[ within(50, "${name}") ]`);
    const { results } = await run(example("shipping.bpmn"), { property, samples: 400 });
    expect([results[0].value, covers(results[1], 0.5), results[2].value]).toEqual([1, true, 0]);
  });

  test("a misspelt constant is refused, and never compares a model with itself", async () => {
    const { error } = await run(example("simulators/counter.sm"), { const: "arrival=0.3", againstConst: "arival=0.4" });
    expect(error.message).toBe("the model has no constant 'arival'");
  });

  test("an unknown observation is refused with those that exist", async () => {
    expect((await ask(walk, 'E[ at(1, "y") ]')).error.message).toMatch(/no observation 'y'; there are 'x'/);
  });

  test("a refusal points into the query, and writes no log", async () => {
    const pieces = [];
    const query = 'E[ at(1, "y") ]';
    expect((await ask(walk, query)).error).toMatchObject({ line: 1, column: 10 });
    const { error } = await run(walk, { property: [query], log: (piece) => void pieces.push(piece) });
    expect([error.message, pieces]).toEqual([expect.stringMatching(/no observation 'y'/), []]);
  });

  test("one long run is logged in small pieces", async () => {
    const sizes = [];
    const endless = file("m.pm", "dtmc module m x : bool; [flip] true -> (x'=!x); endmodule");
    await run(endless, { samples: 1, steps: 200_000, log: (piece) => void sizes.push(piece.length) });
    expect(sizes.length).toBeGreaterThan(30);
    expect(Math.max(...sizes)).toBeLessThan(200_000);
  });
});
