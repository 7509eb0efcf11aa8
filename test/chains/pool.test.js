import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { WorkerPool } from "../../src/runtime/pool.js";
import { testContext } from "../support/product.js";

/** A job of so many milliseconds outlasts the test. */
const LONG = 1e6;

/** A pool whose workers answer a job with its input, after that many milliseconds. They fail on a negative one. */
function mockPool() {
  const counts = { started: 0, stopped: 0 };
  const pool = new WorkerPool(() => {
    counts.started++;
    return {
      run: ({ input }) =>
        sleep(Math.abs(input), input < 0 ? { error: { name: "InputError", message: `${input}` } } : { output: input }, {
          ref: input < LONG,
        }),
      setIdle: () => undefined,
      stop: () => counts.stopped++,
    };
  });
  const run = async (inputs, most = Infinity, options = {}) => {
    const outputs = [];
    const jobs = inputs.map((input) => ({ kind: "echo", input }));
    for await (const output of pool.executor(2).run(jobs, testContext(options)))
      if (outputs.push(output) === most) break;
    return outputs;
  };
  return { counts, run };
}

test("results come in job order, from no more workers than the width, which are used again", async () => {
  const { counts, run } = mockPool();
  const inputs = [30, 1, 2, 9, 1, 1, 5, 3, 1, 1, 2];
  expect(await run(inputs)).toEqual(inputs);
  await run(inputs);
  expect(counts).toEqual({ started: 2, stopped: 0 });
});

test("the first failure in job order is thrown", async () => {
  await expect(mockPool().run([1, -20, -1])).rejects.toThrow("-20");
});

test("leaving early, or running out of time, stops the busy workers", async () => {
  const { counts, run } = mockPool();
  expect(await run([1, LONG, LONG, LONG], 1)).toEqual([1]);
  expect(counts.stopped).toBe(2);
  await expect(run([LONG], Infinity, { timeout: 0.01 })).rejects.toThrow(/time limit/);
  expect(counts.stopped).toBe(3);
});
