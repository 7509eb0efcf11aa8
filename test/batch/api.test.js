import fc from "fast-check";
import { expect, test } from "vitest";
import { batch, check } from "../../src/entries/node.js";
import { Turns } from "../../src/entries/queue/turns.js";
import { decode, encode } from "../../src/entries/queue/wire.js";
import { mapInOrder } from "../../src/runtime/in-order.js";
import { LARGEST_FILE_IN_JOB, load } from "../../src/tasks/batch/load.js";
import { example } from "../support/product.js";
import { SOUND, UNSAFE } from "./support.js";

const SEEDED = { seed: 11, numRuns: 60 };

async function all(values) {
  const list = [];
  for await (const value of values) list.push(value);
  return list;
}

async function ticks(count) {
  while (count-- > 0) await new Promise(setImmediate);
}

test("a batch on workers answers as single checks do", async () => {
  const inputs = [example("claim.yawl"), "", example("shipping.bpmn"), UNSAFE, example("kanban.spec")];
  const timeless = (report) => ({ ...report, seconds: undefined, effort: undefined });
  const reports = await all(batch("check", inputs.values(), { threads: 2 }));
  expect(reports.map(timeless)).toEqual((await Promise.all(inputs.map((input) => check(input)))).map(timeless));
});

test("a Report comes without waiting for the next input, and leaving the loop closes the inputs", async () => {
  let [answered, closed] = [];
  const done = new Promise((resolve) => (closed = resolve));
  async function* endless() {
    try {
      for (;;) {
        const answer = new Promise((resolve) => (answered = resolve));
        yield SOUND;
        await answer;
      }
    } finally {
      closed(true);
    }
  }
  let count = 0;
  for await (const { results } of batch("explore", endless())) {
    expect(results[0]).toMatchObject({ property: "states", value: 18 });
    answered();
    if (++count === 3) break;
  }
  expect(await done).toBe(true);
});

test("bad options are told once", async () => {
  await expect(all(batch("check", [SOUND, SOUND], { threads: 0 }))).rejects.toThrow("--threads");
  await expect(all(batch("constructor", [SOUND]))).rejects.toThrow("check, explore or info");
});

test("a file too large for a job stays a stream of the same bytes", async () => {
  const pieces = [1, 2, 3].map((value) => new Uint8Array(LARGEST_FILE_IN_JOB / 2 + 1).fill(value));
  const { content } = await load({ name: "log", content: ReadableStream.from(pieces) });
  expect((await all(content)).map((piece) => pieces.indexOf(piece))).toEqual([0, 1, 2]);
});

test("mapInOrder keeps the order and its window, whatever finishes first", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(6), { maxLength: 30 }), fc.integer({ min: 1, max: 4 }), async (delays, width) => {
      let [running, started] = [0, 0];
      const given = [];
      const map = async (index) => {
        expect(++running).toBeLessThanOrEqual(width);
        expect(++started - given.length).toBeLessThanOrEqual(width + 3);
        await ticks(delays[index]);
        running--;
        return index;
      };
      for await (const index of mapInOrder(delays.keys(), map, { running: () => width, held: () => width + 2 }))
        given.push(index);
      expect(given).toEqual([...delays.keys()]);
    }),
    SEEDED,
  ));

test("work that asks to be alone overlaps with no other", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.boolean(), fc.nat(3))), async (works) => {
      const turns = new Turns();
      const inside = new Set();
      const enter = async (work) => {
        inside.add(work);
        expect(inside.size === 1 || [...inside].every(([alone]) => !alone)).toBe(true);
        await ticks(work[1]);
        inside.delete(work);
      };
      await Promise.all(works.map((work) => turns.take(work[0], () => enter(work))));
    }),
    SEEDED,
  ));

test("the queue carries all that a thread's message does", () => {
  const kinds = { withBigInt: true, withMap: true, withSet: true, withTypedArray: true, withSparseArray: true };
  const carried = (output) => decode(encode({ output })).output;
  fc.assert(
    fc.property(fc.anything(kinds), (value) => void expect(carried(value)).toEqual(structuredClone(value))),
    SEEDED,
  );
  const [cells, infinity, zero] = carried([new Float64Array(3), Infinity, -0]);
  expect([cells.byteOffset, cells.buffer.byteLength, infinity, zero]).toEqual([0, 24, Infinity, -0]);
});

test("a Report that the clock cut short gets no fingerprint, and so is never reused", async () => {
  const earlier = { fingerprint: () => "same", recall: () => undefined };
  const reportWithin = async (timeout) => (await all(batch("check", [UNSAFE], { timeout, earlier })))[0];
  expect(await reportWithin(60)).toMatchObject({ fingerprint: "same" });
  const cutShort = await reportWithin(1e-9);
  expect([cutShort.results[0].verdict, cutShort.fingerprint]).toEqual(["unknown", undefined]);
});
