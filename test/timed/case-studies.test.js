// The seven verdicts of Maarouk, Souidi and Hoggas: each under the assumptions that make it hold, and without them.
import { describe, expect, it } from "vitest";
import { check } from "../../src/entries/node.js";
import { example } from "../support/product.js";
import { ask } from "./support.js";

const [pizza, retry, passport] = ["pizza", "pizza-retry", "passport"].map((name) =>
  example(`timed/${name}.ddlotos`).content.toString(),
);
const LAZY = { urgency: "lazy" };

describe("ordering pizza", () => {
  it("1: has no deadlock only if both ends are proper, and exempt", async () => {
    expect(await ask(pizza, "A[] not deadlock")).toBe("holds");
    expect(await ask(pizza, "A[] not deadlock", { ends: "deadlock" })).toBe("violated");
    expect(await ask(pizza.replace("Ask; exit", "Ask; stop"), "A[] not deadlock")).toBe("violated");
  });

  it("2: may leave the customer hungry, unless the vendor is quick and nobody idles", async () => {
    const quick = { duration: ["Bake=20..29"] };
    expect(await ask(pizza, "A<> Customer.Eat")).toBe("violated");
    expect(await ask(pizza, "A<> Customer.Eat", quick)).toBe("holds");
    expect(await ask(pizza, "A<> Customer.Eat", { ...quick, ...LAZY })).toBe("violated");
  });

  it("3: meets the formula only because eating ends; the customer can eat after 60 minutes", async () => {
    const formulas = [
      "timer >= 60 --> not Eat",
      "A[] (timer >= 60 imply A<> not Eat)",
      "E<> timer >= 60 and Eat",
      "E<> done(Ask) and Eat",
    ];
    expect(await ask(pizza, formulas)).toEqual(["holds", "holds", "holds", "violated"]);
    expect(await ask(pizza, formulas[0], { duration: ["Eat=20.."] })).toBe("violated");
  });

  it("4: always feeds a customer who asks again, if the timer is reset, delivery is bounded and nobody idles", async () => {
    expect(await ask(retry, ["A<> Eat", "A<>[<=96min] Eat", "A<>[<96min] Eat"])).toEqual([
      "holds",
      "holds",
      "violated",
    ]);
    expect(await ask(retry, "A<> Eat", LAZY)).toBe("violated");
    expect(await ask(retry.replace("Ask; reset(timer);", "Ask;"), "A<> Eat")).toBe("violated");
    const noVendor = retry.replace(" | Shop(Vendor)", "");
    expect([await ask(noVendor, "A<> Eat"), await ask(noVendor, "A<> Eat", { fair: true })]).toEqual([
      "violated",
      "holds",
    ]);
  });
});

describe("applying for a passport", () => {
  it("5: has no deadlock only if the inner enrolment is an action, and ends are exempt", async () => {
    expect(await ask(passport, "A[] not deadlock")).toBe("holds");
    expect(await ask(passport, "A[] not deadlock", { ends: "deadlock" })).toBe("violated");
    expect(
      await ask(passport.replace("Enroll;", "").replace("Verify; exit", "Enrollment(kind)"), "A[] not deadlock"),
    ).toBe("violated");
  });

  it("6: leads to a receipt if the premises are lasting facts and nobody idles; as locations they never meet", async () => {
    const lasting = "done(Appoint) and done(Enroll) --> done(Citizen.Get)";
    expect([await ask(passport, lasting), await ask(passport, lasting, LAZY)]).toEqual(["holds", "violated"]);
    const { results } = await check(passport, { property: ["Office.Appoint and Office.Enroll --> Citizen.Get"] });
    expect(results).toMatchObject([{ verdict: "holds", findings: [{ code: "vacuous" }] }]);
  });

  it("7: gives the passport later, and not at enrolment", async () => {
    const premise = "Office.Enroll and age > 45 and date <= 6";
    expect(await ask(passport, [`A[] (${premise} imply Citizen.Passport)`, `${premise} --> Citizen.Passport`])).toEqual(
      ["violated", "holds"],
    );
    expect(await ask(passport, `${premise} --> Citizen.Passport`, LAZY)).toBe("violated");
  });
});
