// Compiles MultiQuaTEx to the function `resume` of assembly/simulate/frames.ts. Every call is a tail call, so the
// definitions are the cases of one loop, and a frame needs only the present definition and its arguments.
import type { Expression } from "../../../base/expression.js";
import type { Problem } from "../../../base/report.js";
import { assemble } from "../../../runtime/assemble.js";
import { asBool, asDouble, compileExpression, i32, SCRATCH_LOCALS } from "../../../runtime/compile-expression.js";
import type { Scope } from "../../../runtime/compile-expression.js";
import { CLOCKS, type Path, type QueryProgram } from "../query.js";
import { OBSERVATIONS } from "./row.js";
import { isParameter, type Wait, waitOf } from "./waits.js";

export const MOST_CALLS_IN_A_STEP = 1_000_000;
/** The f64 cells of a frame before its arguments. */
export const FRAME_HEADER = 2;

const STATUS = { done: 0, next: 1, sleeps: { steps: 2, time: 3 }, spins: 4, watches: { steps: 5, time: 6 } };

export interface CompiledQueries {
  module: WebAssembly.Module;
  errors: Problem[];
  /** The names of the row's observations, in order. */
  observations: string[];
  /** Conditions on observations. A query that watches need only see the states in which one of them holds. */
  watched: Expression[];
}

export function compileQueries({ definitions }: QueryProgram): CompiledQueries {
  const observations: string[] = [];
  const cellOf = (name: string): number => {
    if (CLOCKS.includes(name)) return CLOCKS.indexOf(name);
    return OBSERVATIONS + (observations.includes(name) ? observations.indexOf(name) : observations.push(name) - 1);
  };
  const scope: Scope = {
    errors: [],
    compile: (node) => ({
      type: "double",
      text:
        node.kind === "variable"
          ? `(f64.load offset=${8 * (FRAME_HEADER + node.index)} (local.get $frame))`
          : `(f64.load offset=${8 * cellOf((node as { name: string }).name)} (local.get $row))`,
    }),
  };
  const real = (value: Expression): string => asDouble(compileExpression(value, scope));
  const leave = (status: number, value: Expression): string =>
    `(f64.store offset=8 (local.get $frame) ${real(value)}) (return ${i32(status)})`;

  let arity = 0;
  const compilePath = (path: Path, wait?: Wait): string => {
    if (path.kind === "value") return leave(STATUS.done, path.value);
    if (path.kind === "if") {
      const test = asBool(compileExpression(path.test, scope));
      return `(if ${test} (then ${compilePath(path.ifTrue)}) (else ${compilePath(path.ifFalse, wait)}))`;
    }
    if (wait) return leave(STATUS[wait.watched.length > 0 ? "watches" : "sleeps"][wait.clock], wait.moment);
    // All arguments are evaluated before any is stored, and before the step is taken.
    const changed = [...path.operands.entries()].filter(([index, operand]) => !isParameter(operand, index));
    arity = Math.max(arity, path.operands.length);
    return [
      ...changed.map(([index, operand]) => `(local.set $argument${index} ${real(operand)})`),
      ...changed.map(
        ([i]) => `(f64.store offset=${8 * (FRAME_HEADER + i)} (local.get $frame) (local.get $argument${i}))`,
      ),
      `(i32.store (local.get $frame) ${i32(path.definition)})`,
      path.next ? `(return ${i32(STATUS.next)})` : "(br $call)",
    ].join(" ");
  };

  const waits = definitions.map(waitOf);
  const cases = definitions.map((body, index) => compilePath(body, waits[index]));
  const labels = cases.map((_, index) => `$case${index}`);
  const module = assemble(`
    (func (export "resume") (param $frame i32) (param $row i32) (result i32)
      (local $calls i32) ${SCRATCH_LOCALS}
      ${Array.from({ length: arity }, (_, index) => `(local $argument${index} f64)`).join(" ")}
      (loop $call
        (local.set $calls (i32.add (local.get $calls) ${i32(1)}))
        (if (i32.gt_u (local.get $calls) ${i32(MOST_CALLS_IN_A_STEP)}) (then (return ${i32(STATUS.spins)})))
        ${labels
          .map((label) => `block ${label}`)
          .reverse()
          .join(" ")}
        (br_table ${labels.join(" ")} (i32.load (local.get $frame)))
        ${cases.map((text) => `end ${text}`).join("\n")})
      (unreachable))`);
  return { module, errors: scope.errors, observations, watched: waits.flatMap((wait) => wait?.watched ?? []) };
}
