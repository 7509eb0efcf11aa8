// Withdraws the verdicts that an approximated net does not prove of its diagram.
import type { Result, Witness } from "../../base/report.js";
import { type Approximation, OVERFLOW } from "./lower/lowered.js";

/** The codes of findings that one run shows, whatever else the diagram may do. */
const SHOWN_BY_A_RUN = ["missing-join", "split-in-loop", "overlapping-instances", "message-left"];
/** With fewer runs, a token that is stuck is stuck in the diagram too. A task that is dead need not be. */
const STUCK = ["option-to-complete", "no-deadlock", "sound"];

export const isPropertyName = (property: string): boolean => /^[a-z-]+$/.test(property);

export function qualified(result: Result, all: Approximation[]): Result {
  if (result.value !== undefined) return withdrawn(result, `is ${result.value}`, all);
  const approximations = all.filter(({ onlyFormulas }) => !onlyFormulas || !isPropertyName(result.property));
  if (approximations.length === 0 || result.verdict === undefined || result.verdict === "unknown") return result;
  const provedBy = (witness: Witness | undefined): boolean =>
    !!witness &&
    approximations.every(
      ({ fewerRuns, element }) => fewerRuns || !witness.steps.some((step) => step.element === element),
    );
  const hasFewerRuns = approximations.every(({ fewerRuns }) => fewerRuns);
  if (hasFewerRuns && result.property === "no-dead-tasks" && result.verdict === "holds") return result;
  const isCutOff = result.witness?.steps.at(-1)?.tokens?.[OVERFLOW.id];
  if (provedBy(result.witness) && !isCutOff && (hasFewerRuns || !result.property.includes("deadlock"))) return result;
  const keepsStuck = STUCK.includes(result.property) && hasFewerRuns;
  const findings = result.findings?.filter(
    ({ code, witness }) => provedBy(witness) && (keepsStuck || SHOWN_BY_A_RUN.includes(code)),
  );
  if (findings?.length) return { ...result, findings };
  return withdrawn(result, result.verdict === "holds" ? "holds" : "fails", approximations);
}

function withdrawn({ property }: Result, answer: string, approximations: Approximation[]): Result {
  const reason = `it ${answer} in an approximation: ${approximations.map(({ message }) => message).join("; ")}`;
  return { property, verdict: "unknown", reason };
}
