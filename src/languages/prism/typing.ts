// PRISM's type rules, and the folding of constant operations.
import { InputError } from "../../base/errors.js";
import { evaluate } from "../../base/evaluate.js";
import type { Expression, ValueType } from "../../base/expression.js";
import { typeOf, withType } from "../../engines/chains/types.js";

export type Operation = Extract<Expression, { operands: unknown }>;

const TYPE_NAMES = { bool: "a condition (bool)", int: "a whole number (int)", double: "a number (double)" };
const OPERAND_COUNTS: Record<string, number> = { floor: 1, ceil: 1, round: 1, pow: 2, mod: 2, log: 2 };

/** Gives back `value` if it may stand where `type` is needed. An int may stand for a double. */
export function expectType(value: Expression, type: ValueType, role: string): Expression {
  const found = typeOf(value);
  if (found === type || (found === "int" && type === "double")) return value;
  throw new InputError(`${role} must be ${TYPE_NAMES[type]}, but this is ${TYPE_NAMES[found]}`, value.at);
}

/** Checks the operand types of an operation whose operands are resolved, and folds it if it can. */
export function typed(node: Operation): Expression {
  const all = (type: ValueType, name: string, operands: Expression[] = node.operands): void =>
    operands.forEach((operand) => expectType(operand, type, `an operand of ${name}`));
  const alike = (name: string, operands: Expression[]): void =>
    all(typeOf(operands[0]) === "bool" ? "bool" : "double", name, operands);

  if (node.kind === "unary") {
    all(node.operator === "!" ? "bool" : "double", node.operator);
  } else if (node.kind === "binary") {
    const { operator } = node;
    if (operator === "&&" || operator === "||") all("bool", operator[0]);
    else if (operator === "==" || operator === "!=") alike(operator.replace("==", "="), node.operands);
    else all("double", operator);
  } else if (node.kind === "conditional") {
    expectType(node.operands[0], "bool", "the test before ?");
    alike("? :", node.operands.slice(1));
  } else if (node.kind === "call" && node.name === "<=>") {
    all("bool", node.name);
    return folded({ kind: "binary", operator: "==", operands: [node.operands[0], node.operands[1]], at: node.at });
  } else if (node.kind === "call") {
    const count = OPERAND_COUNTS[node.name] ?? node.operands.length;
    if (count !== node.operands.length) {
      throw new InputError(`${node.name} takes ${count === 1 ? "one operand" : "two operands"}`, node.at);
    }
    all(node.name === "mod" ? "int" : "double", node.name);
  }
  return folded(node);
}

// An operation that would fail stays as it is, since it may never be reached.
function folded(node: Operation): Expression {
  const [first, second] = node.operands;
  const type = typeOf(node);
  if (node.kind === "binary" && (node.operator === "&&" || node.operator === "||")) {
    const decisive = Number(node.operator === "||");
    if (first.kind === "literal") return first.value === decisive ? first : second;
    if (second.kind === "literal") return second.value === decisive ? second : first;
  }
  if (node.kind === "conditional" && first.kind === "literal") {
    const taken = node.operands[first.value ? 1 : 2];
    if (taken.kind === "literal") return { ...taken, type };
    if (typeOf(taken) === type) return taken;
  }
  if (!node.operands.every(({ kind }) => kind === "literal") || faultOf(node)) return withType(node);
  return { kind: "literal", type, value: valueOf(node), at: node.at };
}

const valueOf = (node: Expression): number => evaluate(node, () => NaN);

function faultOf(node: Operation): string | undefined {
  if (typeOf(node) !== "int") return undefined;
  if (node.kind === "call" && node.name === "mod" && valueOf(node.operands[1]) <= 0)
    return "mod needs a positive modulus";
  if (node.kind === "call" && node.name === "pow" && valueOf(node.operands[1]) < 0) {
    return "a power of whole numbers cannot have a negative exponent";
  }
  const value = valueOf(node);
  return value === (value | 0) ? undefined : "the result is not an integer of 32 bits";
}

/** The value of an expression that must not depend on the state. */
export function constantValue(value: Expression, type: ValueType, role: string): number {
  expectType(value, type, role);
  let node = value;
  while (node.kind !== "literal") {
    if (!("operands" in node) || node.kind === "query") throw new InputError(`${role} must be constant`, value.at);
    const unfolded: Expression | undefined = node.operands.find(({ kind }) => kind !== "literal");
    if (!unfolded) throw new InputError(faultOf(node) ?? `${role} must be constant`, node.at);
    node = unfolded;
  }
  return node.value;
}
