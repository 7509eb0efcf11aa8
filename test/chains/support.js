import { expect } from "vitest";
import { check } from "../../src/entries/node.js";

export const model = (content) => ({ name: "model.pm", content });

/** A model of one module with one variable `s`. */
export const simple = (kind, high, commands, rest = "") =>
  `${kind}\nmodule m\n s : [0..${high}];\n ${commands}\nendmodule\n${rest}`;

export const report = (text, property, options = {}) =>
  check(model(text), { property: [property].flat(), threads: 1, seed: 1, examples: false, ...options });

export async function results(text, properties, options) {
  const { error, results: all } = await report(text, properties, options);
  if (error) throw new Error(error.message);
  return all;
}

export const result = async (text, property, options) => (await results(text, property, options))[0];

/** Whatever refuses the model or the property. */
export async function refusal(text, property = "P=? [ F false ]", options = {}) {
  const { error, results: all } = await report(text, property, options);
  return error ?? all[0].error;
}

/** Adds a counter that never matters, but makes the chain too large for alias tables. */
export function tooLargeToTable(text) {
  const wide = Array.from(
    { length: 18 },
    (_, index) =>
      `module wide${index} w${index} : bool; [spread] !begun -> 0.5 : (w${index}'=true) + 0.5 : true; endmodule`,
  );
  return `${text.replace(/(\[\w*\] )(?=[^;]*->)/g, "$1begun & ")}\nmodule gate begun : bool; [spread] !begun -> (begun'=true); endmodule\n${wide.join("\n")}`;
}

export function expectToHold({ interval, value }, truth) {
  if (truth === Infinity) return expect(value).toBe("Infinity");
  expect(interval[0]).toBeLessThanOrEqual(truth + 1e-9);
  expect(Number(interval[1])).toBeGreaterThanOrEqual(truth - 1e-9);
}
