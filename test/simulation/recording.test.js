import { expect, test } from "vitest";
import { casesOf, file, logOf, run } from "./support.js";

const FIRST_TABLED_SEED = 2 ** 31;

/** Two commands lead to the same state, one four times as often, and the last state is stuck. */
const ladder = (kind) =>
  file(
    "ladder.pm",
    kind === "ctmc"
      ? "ctmc module m x : [0..9]; [often] x < 9 -> 4 : (x'=x+1); [seldom] x < 9 -> 1 : (x'=x+1); [down] x > 0 & x < 9 -> 7 : (x'=x-1); endmodule"
      : "dtmc module m x : [0..9]; [up] x < 9 -> 0.7 : (x'=x+1) + 0.3 : true; [down] x > 0 & x < 9 -> (x'=x-1); endmodule",
  );
const QUERIES = ['E[ at(150, "time") ]', 'E[ atTime(7.5, "x") ]', 'E[ within(100, "deadlock") ]'];

test.each(["dtmc", "ctmc"])("a log changes no digit of a short analysis of a %s", async (kind) => {
  const options = { property: QUERIES, samples: 700 };
  const [plain, logged] = [await run(ladder(kind), options), await run(ladder(kind), { ...options, log: () => {} })];
  expect(logged.results).toEqual(plain.results);
  expect(logged.effort[0].states).toBe(plain.effort[0].states);
});

test("an analysis that is long enough for tables is the same when logged, and its cases replay", async () => {
  // Each point counts towards the cost of a run, so these few steps call for tables.
  const options = { property: ['parametric(E[ at(n, "time") ], n, 0, 0.025, 25)'], samples: 3000 };
  let text = "";
  const logged = await run(ladder("ctmc"), { ...options, log: (piece) => (text += piece) });
  expect(logged.results).toEqual((await run(ladder("ctmc"), options)).results);

  const tabled = [...casesOf(text)].filter(([id]) => Number(id) >= FIRST_TABLED_SEED);
  expect(tabled.length).toBeGreaterThan(2000);
  const activities = tabled.flatMap(([, rows]) => rows.map(({ activity }) => activity));
  const [often, seldom] = ["often", "seldom"].map((name) => activities.filter((each) => each === name).length);
  expect(often / (often + seldom)).toBeCloseTo(0.8, 1.7);
  const [id, rows] = tabled.at(-1);
  expect(casesOf(await logOf(ladder("ctmc"), { replay: Number(id), steps: 25 })).get(id)).toEqual(rows);
});
