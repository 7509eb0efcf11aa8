import { describe, expect, test } from "vitest";
import { check, explore } from "../../src/entries/node.js";
import { answers, example } from "../support/product.js";
import { yawl } from "./sketch.js";

const verdictsOf = async (text, options) => answers(await check(text, options), "main");
const findingsOf = async (input, property) =>
  (await check(input, { property: [property] })).results.flatMap(({ findings = [] }) => findings);

describe.each(["none", "yawl", "reset", "both"])(
  "nets that the YAWL analyser gets wrong, with --reduce %s",
  (reduce) => {
    const soundness = async (...lines) => (await verdictsOf(yawl(...lines), { reduce, property: ["sound"] })).sound;

    test("a livelock is unsound", async () => {
      expect(await soundness("X: i -> a,b", "Y: i -> a", "L: a -> a", "J: a,b -> o")).toBe("violated");
    });

    test.each(["a,b|a,b", "xor a,b|xor a,b", "or a,b|or a,b", "or a,b,c|or a,b,c"])(
      "a block %s whose condition is cancelled is not fused away",
      async (block) => {
        const [split, join] = block.split("|");
        const lines = ["S: i -> p,q", `T: p -> ${split}`, `U: ${join} -> r`, "K: q -> s ! a", "J: r,s -> o"];
        expect(await soundness(...lines)).toBe("violated");
      },
    );

    test("places that are not equivalent both stay", async () => {
      const steps = ["ia", "ab", "ac", "ba", "bc", "bo", "ca", "cb"].map((step) => `${step}: ${step[0]} -> ${step[1]}`);
      expect(await soundness(...steps)).toBe("holds");
    });

    test("a marked output does not lend its count to the others", async () => {
      expect(await soundness("S: i -> a,p", "T: p -> a,b,c,d", "U: a,b -> e", "V: a,c,d,e -> o")).toBe("holds");
    });

    test("cancelling removes all tokens, also beside an OR-join", async () => {
      const lines = ["S: i -> a,p", "T: p -> a,q", "K: q -> r ! a", "V: a,q -> u ! a", "J: or u,r -> o"];
      expect(await soundness(...lines)).toBe("holds");
    });

    test("a token left anywhere is an improper completion", async () => {
      const verdicts = await verdictsOf(yawl("S: i -> a,b", "T: a -> o", "J: a,b -> o"), { reduce });
      expect(verdicts["proper-completion"]).toBe("violated");
    });

    test("two tokens on the end are not weakly sound", async () => {
      const verdicts = await verdictsOf(yawl("S: i -> a,b", "J: xor a,b -> o"), { reduce, property: ["weakly-sound"] });
      expect(verdicts["weakly-sound"]).toBe("violated");
    });

    test("a sound net of more than 5,000 markings is sound", async () => {
      const branches = [..."abcdefghj"];
      const tasks = branches.map((branch) => `T${branch}: ${branch} -> ${branch}2`);
      expect(await soundness(`S: i -> ${branches}`, ...tasks, `J: ${branches.map((each) => `${each}2`)} -> o`)).toBe(
        "holds",
      );
    });
  },
);

test("an OR-join does not wait for a task that is sure to be cancelled first", async () => {
  // W marks b only together with K's help, and K cancels W and all before it.
  const text = yawl("S: i -> a,k,w", "W: w -> v", "K: k -> l ! w,W,v", "B: v,l -> b", "J: or a,b -> o ! k,K,l,w,W,v");
  const formula = "E<> J > 0 && W > 0";
  expect(await verdictsOf(text, { property: [formula] })).toEqual({ [formula]: "holds" });
});

test.each(["weakly-sound", "proper-completion", "no-deadlock"])(
  "the reduced net proves %s without being sound",
  async (property) => {
    const text = yawl("S: i -> a", "T: a -> xor b,o", "U: b -> b ! i");
    const { results } = await check(text, { property: [property] });
    expect(results).toMatchObject([{ verdict: "holds", method: expect.stringContaining("reduction") }]);
  },
);

test("an OR-join waits for its own token if that could go round through an OR-block", async () => {
  const loop = ["O: p -> or a,b", "K: or a,b -> q", "X: q -> xor c,d", "R: xor c,d -> p"];
  const verdicts = await verdictsOf(yawl("S: i -> p", ...loop, "J: or c,d -> o"));
  expect(verdicts).toMatchObject({ sound: "violated", "no-dead-tasks": "violated" });
});

test("a search that is cut short gives no verdict", async () => {
  const options = { property: ["option-to-complete"], reduce: "none", engine: "explicit", memory: 8 };
  const report = await check(example("visa/application.yawl"), options);
  expect(answers(report, "Allocate_marks")).toEqual({ "option-to-complete": "unknown" });
});

test("an OR-split into n tasks, closed by an OR-join, has 4^n + 3 markings", async () => {
  const tasks = [..."abcd"].map((branch) => `T${branch}: ${branch} -> ${branch}2`);
  const report = await explore(yawl("S: i -> or a,b,c,d", ...tasks, "J: or a2,b2,c2,d2 -> o"));
  expect(answers(report, "main").states).toBe(4 ** 4 + 3);
});

describe("advice", () => {
  test("names each element that can leave a cancellation region", async () => {
    const text = yawl("S: i -> a,k", "A: a -> b", "K: k -> o ! i,S,a,A,b,K");
    const findings = await findingsOf(text, "irreducible-cancellation");
    expect(findings.map(({ elements }) => elements.join(" ")).sort()).toEqual(["K K", "K S", "K i"]);
  });

  test.each([
    ["a,b", ["AND"]],
    ["xor a,b", ["XOR"]],
    ["or a,b", []],
  ])("an OR-join after the split %s can become %j", async (split, joins) => {
    const findings = await findingsOf(yawl(`S: i -> ${split}`, "J: or a,b -> o"), "immutable-or-joins");
    expect(findings.map(({ message }) => /an (\w+)-join/.exec(message)[1])).toEqual(joins);
  });

  test("an OR-join that never starts gets none, and one with a single input does", async () => {
    const findings = await findingsOf(yawl("S: or i -> o", "J: or a,b -> o"), "immutable-or-joins");
    expect(findings.map(({ elements }) => elements)).toEqual([["S"]]);
  });
});

describe("the examples", () => {
  test.each(["order.yawl", "loan.pnml", "visa/application.yawl"])("%s has all its usual properties", async (name) => {
    const { results, findings } = await check(example(name));
    expect(new Set(results.map(({ verdict }) => verdict))).toEqual(new Set(["holds"]));
    expect(findings).toBeUndefined();
  });

  test.each([
    ["claim.yawl", "proper-completion", "Register_claim"],
    ["visa/wider-region.yawl", "irreducible-cancellation", "Finalise_basic_requirements_check"],
    ["visa/and-split.yawl", "immutable-or-joins", "Calculate_total_points"],
  ])("%s violates %s", async (name, property, element) => {
    expect(await findingsOf(example(name), property)).toMatchObject([{ elements: expect.arrayContaining([element]) }]);
  });
});
