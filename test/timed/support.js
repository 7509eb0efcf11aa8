import { expect } from "vitest";
import { check, convert } from "../../src/entries/node.js";

/** The verdict, value or refusal for each property, in order. */
export async function ask(input, property, options) {
  const report = await check(input, { property: [property].flat(), ...options });
  expect(report.error).toBeUndefined();
  const answers = report.results.map(({ verdict, value, error }) => value ?? verdict ?? error.message);
  return Array.isArray(property) ? answers : answers[0];
}

export async function converted(input, to, options) {
  let text = "";
  const { error } = await convert(input, { ...options, to, output: (piece) => (text += piece) });
  expect(error).toBeUndefined();
  return text;
}
