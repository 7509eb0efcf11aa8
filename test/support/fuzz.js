// Seeded damage to files, and what every reader owes a damaged file.
import fc from "fast-check";
import { expect } from "vitest";

const TOKEN = /\w+|\s+|[^]/gu;
const ODD_TOKENS = [
  ...["", "0", "-1", "0.5", "1e999", "2147483648", "99999999999999999999", "NaN", "__proto__", "constructor"],
  ...["(", ")", "[", "]", "{", "}", "<", ">", "&", '"', "'", ";", ",", "\\", "\n", "\0", "é", "😀"],
];

const position = fc.noBias(fc.nat(1e9));
const edit = fc.record({
  kind: fc.constantFrom("drop", "repeat", "borrow", "odd", "move", "cut"),
  at: position,
  from: position,
  length: fc.integer({ min: 1, max: 12 }),
});

function apply(tokens, { kind, at, from, length }) {
  const [start, other] = [at % tokens.length, from % tokens.length];
  if (kind === "drop") tokens.splice(start, length);
  if (kind === "repeat") tokens.splice(start, 0, ...tokens.slice(start, start + length));
  if (kind === "borrow") tokens[start] = tokens[other];
  if (kind === "odd") tokens[start] = ODD_TOKENS[from % ODD_TOKENS.length];
  if (kind === "move") tokens.splice(start, 0, ...tokens.splice(other, length));
  if (kind === "cut") tokens.length = start;
  if (tokens.length === 0) tokens.push("");
}

/** Copies of a text, each with a few tokens dropped, repeated, replaced, moved or cut off. */
export function mutantsOf(text, count, seed = 1) {
  const tokens = text.match(TOKEN);
  return fc.sample(fc.array(edit, { minLength: 1, maxLength: 3 }), { numRuns: count, seed }).map((edits) => {
    const mutant = [...tokens];
    for (const one of edits) apply(mutant, one);
    return mutant.join("");
  });
}

/** Expects `task` to give each text a Report with results or a message, and never a fault of our own. */
export async function expectHandled(texts, task) {
  for (const text of texts) {
    const report = await task(text);
    const problems = [report.error, ...report.results.map(({ error }) => error)].filter(Boolean);
    expect(problems.length + report.results.length, text).toBeGreaterThan(0);
    for (const { message } of problems)
      expect(message, text).not.toMatch(/internal error|Cannot read|not a function|\[object |^$/);
  }
}

/** Puts mutants of a text to `task`. The variable SOUNDLY_FUZZ multiplies `count`, for a longer hunt. */
export const fuzz = (text, count, task) =>
  expectHandled(mutantsOf(text, count * (process.env.SOUNDLY_FUZZ ?? 1)), task);
