// Most definitions just wait: `f(...) = if A then ... else if B then ... else # f(the same) fi fi`. Knowing what one
// waits for lets a run go on without evaluating it at every step.
import { type Expression, flatten, walk } from "../../../base/expression.js";
import { CLOCKS, type Path } from "../query.js";

/** Nothing happens before `clock` reaches `moment`, except in states in which one of `watched` holds. */
export interface Wait {
  clock: "steps" | "time";
  moment: Expression;
  watched: Expression[];
}

const NEVER: Expression = { kind: "literal", type: "double", value: Infinity };

export function isParameter(operand: Expression, index: number): boolean {
  return operand.kind === "variable" && operand.index === index;
}

export function waitOf(body: Path, definition: number): Wait | undefined {
  const tests: Expression[] = [];
  let last = body;
  for (; last.kind === "if"; last = last.ifFalse) tests.push(...flatten(last.test, "||"));
  if (last.kind !== "call" || !last.next || last.definition !== definition || !last.operands.every(isParameter)) {
    return undefined;
  }
  const watched = tests.filter((test) => !has(test, (node) => node.kind === "variable" || isClock(node)));
  const [alarm, ...others] = tests.filter((test) => !watched.includes(test));
  if (!alarm) return { clock: "steps", moment: NEVER, watched };
  if (others.length > 0 || alarm.kind !== "binary" || ![">=", ">", "=="].includes(alarm.operator)) return undefined;
  const [clock, moment] = alarm.operands;
  if (!isClock(clock) || has(moment, ({ kind }) => kind === "label")) return undefined;
  return { clock: clock.name, moment, watched };
}

function isClock(node: Expression): node is Expression & { name: Wait["clock"] } {
  return node.kind === "label" && CLOCKS.includes(node.name);
}

function has(expression: Expression, accepts: (node: Expression) => boolean): boolean {
  let found = false;
  walk(expression, (node) => (found ||= accepts(node)));
  return found;
}
