import { InputError } from "../../base/errors.js";
import { allOf, anyOf, binary, type Expression, flatten, int, not } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import type { Question } from "../../engines/nets/checking/checker.js";
import { DEADLOCK, enabled } from "../../engines/nets/conditions.js";
import type { NetModel } from "../../engines/nets/model.js";
import { indexesCalled } from "../nets/plain-model.js";

const SHAPES = "on a net, a formula is E<> f, A[] f or sup: p + q, where f speaks of the tokens on places";

/** Lowers a parsed formula to a question about one model. Throws InputError for a name that the model lacks. */
export function lowerFormula(formula: Expression, model: NetModel): Omit<Question, "property"> {
  if (formula.kind !== "query") throw new InputError(SHAPES);
  const [path] = formula.operands;
  if (formula.operator === "sup") {
    const [where, measured] = formula.operands;
    if (where.kind !== "literal" || !where.value) throw new InputError(SHAPES);
    const terms = flatten(resolve(measured, model), "+");
    if (terms.every((term) => term.kind === "variable")) return { boundOf: terms.map(({ index }) => index) };
  } else if (path.kind === "temporal" && !path.bound && ["EF", "AG"].includes(formula.operator + path.operator)) {
    const condition = asCondition(resolve(path.operands[0], model));
    const expected = formula.operator === "E";
    return { formula: { goal: { kind: "reach", target: expected ? condition : not(condition) }, expected } };
  }
  throw new InputError(SHAPES);
}

function resolve(node: Expression, model: NetModel): Expression {
  if (node.kind === "literal" && node.type !== "double") return node;
  if (node.kind === "unary" || node.kind === "binary" || node.kind === "conditional") {
    const isLogical = node.kind !== "conditional" && ["!", "&&", "||"].includes(node.operator);
    const operands = node.operands.map((operand) => resolve(operand, model));
    return { ...node, operands: isLogical ? operands.map(asCondition) : operands } as Expression;
  }
  if (node.kind === "call" && node.name === "enabled" && node.operands.length === 1)
    return canStart(node.operands[0], model);
  const name = nameOf(node);
  const meaning = name === "deadlock" && node.kind === "name" ? undefined : model.resolve(name);
  if (meaning) return meaning;
  if (name !== "deadlock")
    throw new InputError(
      `nothing in the model is called ${quoted(name)}; put a name with spaces or signs in quotes`,
      node.at,
    );
  const { completion, restsWhenComplete } = model;
  return completion && restsWhenComplete ? allOf([DEADLOCK, not(completion.complete)]) : DEADLOCK;
}

function canStart(node: Expression, { tasks }: NetModel): Expression {
  const name = nameOf(node);
  const named = indexesCalled(tasks, name).map((index) => tasks[index]);
  if (named.length === 0) throw new InputError(`no task or transition is called ${quoted(name)}`, node.at);
  return anyOf(named.flatMap(({ starts }) => starts.map(enabled)));
}

function nameOf(node: Expression): string {
  if (node.kind === "name" || node.kind === "label") return node.name;
  if (node.kind === "member") return `${nameOf(node.operands[0])}.${node.name}`;
  throw new InputError(SHAPES, node.at);
}

// A count on its own means that it is above zero.
function asCondition(expression: Expression): Expression {
  if (expression.kind === "variable") return binary(">=", expression, int(1));
  const isNumber = expression.kind === "binary" && !/^(&&|\|\||[<>=!]=|[<>])$/.test(expression.operator);
  return isNumber ? binary("!=", expression, int(0)) : expression;
}
