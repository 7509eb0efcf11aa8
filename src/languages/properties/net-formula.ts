import { InputError } from "../../base/errors.js";
import { allOf, binary, type Expression, int, not, rewrite } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import type { Question } from "../../engines/nets/checking/checker.js";
import { DEADLOCK } from "../../engines/nets/conditions.js";
import type { NetModel } from "../../engines/nets/model.js";

const SHAPES = "on a net, a formula is E<> f or A[] f, where f speaks of the tokens on places";

/** Lowers a parsed formula to a goal on one model. Throws InputError for a name that the model lacks. */
export function lowerFormula(formula: Expression, model: NetModel): NonNullable<Question["formula"]> {
  const [path] = formula.kind === "query" ? formula.operands : [];
  const shape =
    formula.kind === "query" && path?.kind === "temporal" && !path.bound && `${formula.operator}${path.operator}`;
  if (shape !== "EF" && shape !== "AG") throw new InputError(SHAPES);
  const condition = asCondition(resolve((path as { operands: Expression[] }).operands[0], model));
  return { goal: { kind: "reach", target: shape === "EF" ? condition : not(condition) }, expected: shape === "EF" };
}

function resolve(condition: Expression, model: NetModel): Expression {
  return rewrite(condition, (node) => {
    if (node.kind === "literal" && node.type !== "double") return node;
    if (node.kind === "unary" || node.kind === "binary" || node.kind === "conditional") {
      const isLogical = node.kind !== "conditional" && ["!", "&&", "||"].includes(node.operator);
      const operands = node.operands.map((operand) => resolve(operand, model));
      return { ...node, operands: isLogical ? operands.map(asCondition) : operands } as Expression;
    }
    const name = nameOf(node);
    if (name === undefined) throw new InputError(SHAPES, node.at);
    const { completion, restsWhenComplete } = model;
    const deadlock = completion && restsWhenComplete ? allOf([DEADLOCK, not(completion.complete)]) : DEADLOCK;
    const meaning =
      name === "deadlock" && node.kind === "name"
        ? deadlock
        : (model.resolve(name) ?? (name === "deadlock" ? deadlock : undefined));
    if (meaning) return meaning;
    throw new InputError(
      `nothing in the model is called ${quoted(name)}; put a name with spaces or signs in quotes`,
      node.at,
    );
  });
}

function nameOf(node: Expression): string | undefined {
  if (node.kind === "name" || node.kind === "label") return node.name;
  const owner = node.kind === "member" ? nameOf(node.operands[0]) : undefined;
  return owner === undefined ? undefined : `${owner}.${(node as { name: string }).name}`;
}

// A count on its own means that it is above zero.
function asCondition(expression: Expression): Expression {
  if (expression.kind === "variable") return binary(">=", expression, int(1));
  const isNumber = expression.kind === "binary" && !/^(&&|\|\||[<>=!]=|[<>])$/.test(expression.operator);
  return isNumber ? binary("!=", expression, int(0)) : expression;
}
