import type { Report, Result } from "../base/report.js";

const STATE_SPACE = new Map([
  ["states", "STATES"],
  ["edges", "TRANSITIONS"],
  ["max-tokens-in-place", "MAX_TOKEN_IN_PLACE"],
  ["max-tokens-in-marking", "MAX_TOKEN_PER_MARKING"],
]);

/** The contest's word for each of our methods. */
const TECHNIQUES: [method: RegExp, technique: string][] = [
  [/explicit|stubborn/, "EXPLICIT"],
  [/stubborn/, "STUBBORN_SETS"],
  [/random/, "RANDOM_WALK"],
  [/saturation|decision diagram/, "DECISION_DIAGRAMS"],
  [/reduction/, "STRUCTURAL_REDUCTION"],
  [/cover|abstraction/, "ABSTRACTIONS"],
  [/invariant|equation|structure|exclusive/, "TOPOLOGICAL"],
];

/** A Report as the result lines of the Model Checking Contest. */
export function renderContest({ results, error }: Report): string {
  return error ? "CANNOT_COMPUTE\n" : results.map((result) => `${lineOf(result)}\n`).join("");
}

/** Why each CANNOT_COMPUTE is there. */
export function causesOfFailure({ file, results, error }: Report): string[] {
  if (error) return [`${file}${error.line ? `, line ${error.line}` : ""}: ${error.message}`];
  return results.flatMap(({ property, error, reason = error?.message }) => (reason ? [`${property}: ${reason}`] : []));
}

function lineOf({ property, verdict, value, error, method = "" }: Result): string {
  const measure = STATE_SPACE.get(property);
  const subject = measure ? `STATE_SPACE ${measure}` : `FORMULA ${property.replace(/[\s\p{Cc}]+/gu, "_")}`;
  if (error || verdict === "unknown") return `${subject} CANNOT_COMPUTE`;
  const answer = verdict ? (verdict === "holds" ? "TRUE" : "FALSE") : String(value).replace("Infinity", "+inf");
  const techniques = TECHNIQUES.filter(([pattern]) => pattern.test(method)).map(([, technique]) => technique);
  return `${subject} ${answer} TECHNIQUES ${techniques.join(" ") || "EXPLICIT"}`;
}
