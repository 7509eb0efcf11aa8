import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluate } from "../src/base/evaluate.js";
import { binary, int, not, variable } from "../src/base/expression.js";
import { assemble, startModel } from "../src/runtime/assemble.js";
import { asDouble, compileExpression, SCRATCH_LOCALS } from "../src/runtime/compile-expression.js";
import { Workspace } from "../src/runtime/workspace.js";
import { testContext } from "./support/product.js";

function runCompiled(expression, values) {
  const scope = {
    errors: [],
    checksOverflow: true,
    compile: ({ index }) => ({ type: "int", text: `(local.get ${index})` }),
  };
  const body = asDouble(compileExpression(expression, scope));
  const module = assemble(`(func (export "run") (param i32 i32) (result f64) ${SCRATCH_LOCALS} ${body})`);
  const workspace = new Workspace(testContext().budget);
  try {
    return startModel(module, workspace, scope.errors).run(...values);
  } finally {
    workspace.close();
  }
}

const call = (name, ...operands) => ({ kind: "call", name, operands });
const small = fc.integer({ min: -4, max: 4 });
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    small.map(int),
    fc.nat(1).map((index) => variable(index)),
    fc
      .tuple(fc.constantFrom("+", "-", "*", "<", "<=", "==", "!=", "&&", "||", "&", "^"), tie("tree"), tie("tree"))
      .map((parts) => binary(...parts)),
    fc.tuple(fc.constantFrom("div", "%"), tie("tree")).map(([operator, left]) => binary(operator, left, int(3))),
    fc.tuple(fc.constantFrom("min", "max"), tie("tree"), tie("tree")).map((parts) => call(...parts)),
    fc
      .tuple(fc.constantFrom("floor", "ceil", "round"), tie("tree"))
      .map(([name, value]) => call(name, binary("/", value, int(2)))),
    fc.tuple(tie("tree"), tie("tree"), tie("tree")).map((operands) => ({ kind: "conditional", operands })),
    tie("tree").map((value) => call("mod", value, int(3))),
    tie("tree").map(not),
  ),
}));

test("compiled expressions agree with the evaluator", () => {
  const agrees = (expression, values) => {
    expect(runCompiled(expression, values) + 0).toBe(evaluate(expression, ({ index }) => values[index]) + 0);
  };
  fc.assert(fc.property(tree, fc.tuple(small, small), agrees), { seed: 1, numRuns: 400 });
});

test.each([
  [binary("*", variable(0), variable(0)), "integer overflow"],
  [binary("div", variable(0), variable(1)), "division by zero"],
  [call("mod", variable(0), variable(1)), "positive modulus"],
])("a fault at run time is an error: %#", (expression, message) => {
  expect(() => runCompiled(expression, [1 << 20, 0])).toThrow(message);
});

test("an operand that is not needed cannot fail", () => {
  expect(runCompiled(binary("&&", variable(1), binary("div", int(1), variable(1))), [0, 0])).toBe(0);
});
