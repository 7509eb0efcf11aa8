// Compiles a net's guards and its condition of completion for the kernel.
import { bool, type Expression } from "../../../base/expression.js";
import { assemble, startModel } from "../../../runtime/assemble.js";
import { asBool, compileExpression, i32, type Scope, SCRATCH_LOCALS } from "../../../runtime/compile-expression.js";
import type { Workspace } from "../../../runtime/workspace.js";
import type { Net } from "../../nets/net.js";

export function compileConditions(
  { transitions }: Net,
  complete: Expression | undefined,
  workspace: Workspace,
): object {
  const scope: Scope = {
    errors: [],
    compile(node) {
      if (node.kind !== "variable") throw new Error(`a condition on a marking holds a node of kind ${node.kind}`);
      return { type: "int", text: `(i32.load16_u offset=${2 * node.index} (local.get $marking))` };
    },
  };
  const test = (condition: Expression): string => asBool(compileExpression(condition, scope));
  const guards = transitions.map(({ guard }, index) =>
    guard ? `(if (i32.eq (local.get $transition) ${i32(index)}) (then (return ${test(guard)})))` : "",
  );
  const text = `
    (func (export "guardHolds") (param $transition i32) (param $marking i32) (result i32) ${SCRATCH_LOCALS}
      ${guards.join("")} ${i32(1)})
    (func (export "isComplete") (param $marking i32) (result i32) ${SCRATCH_LOCALS} ${test(complete ?? bool(true))})`;
  return startModel(assemble(text), workspace, scope.errors);
}
