// SCEL's values are strings and processes as well as numbers, so its expressions become closures.
import { InputError } from "../../../base/errors.js";
import { functions } from "../../../base/evaluate.js";
import { allOf, type BinaryOperator, type Expression, flatten, walk } from "../../../base/expression.js";
import { quoted } from "../../../base/wording.js";
import { type Evaluate, Operand, type Scope } from "./scope.js";
import { type Component, type Frame, same, spelt, toil, type Value } from "./values.js";

type Node<Kind> = Extract<Expression, { kind: Kind }>;
export type Test = (frame: Frame) => boolean;

/** Visits the components that a predicate selects, each as `frame.that`. */
export type Selection = (frame: Frame, visit: (component: Component) => void) => void;

export function compileOperand(node: Expression, scope: Scope): Operand {
  const variable = node.kind === "name" && scope.variables.get(node.name);
  if (variable) return new Operand(variable.slot, undefined, undefined);
  const constant = constantOf(node, scope);
  return new Operand(-1, constant, constant === undefined ? compileOperation(node, scope) : undefined);
}

export function compileValue(node: Expression, scope: Scope): Evaluate {
  if ("operands" in node) return compileOperation(node, scope);
  const operand = compileOperand(node, scope);
  return (frame) => operand.in(frame);
}

function constantOf(node: Expression, scope: Scope): Value | undefined {
  if (node.kind === "literal") return node.type === "bool" ? node.value !== 0 : node.value;
  if (node.kind === "label") return node.name;
  if (node.kind === "name") return scope.special?.(node, scope) ? undefined : scope.constants.get(node.name);
  const negated = node.kind === "unary" && node.operator === "-" && node.operands[0];
  return negated && negated.kind === "literal" && negated.type !== "bool" ? 0 - negated.value : undefined;
}

function compileOperation(node: Expression, scope: Scope): Evaluate {
  const special = scope.special?.(node, scope);
  if (special) return special;
  switch (node.kind) {
    case "name":
      throw new InputError(`${quoted(node.name)} is not defined here; a string needs double quotes`, node.at);
    case "member":
      return compileAttribute(node, scope);
    case "unary": {
      if (node.operator === "-") return compileBinary("-", ZERO, node.operands[0], scope);
      const operand = compileTest(node.operands[0], scope);
      return (frame) => !operand(frame);
    }
    case "binary":
      return compileBinary(node.operator, ...node.operands, scope);
    case "conditional": {
      const test = compileTest(node.operands[0], scope);
      const [ifTrue, ifFalse] = node.operands.slice(1).map((operand) => compileOperand(operand, scope));
      return (frame) => (test(frame) ? ifTrue.in(frame) : ifFalse.in(frame));
    }
    case "call":
      return compileCall(node, scope);
    default:
      throw new InputError("only a reasoner's fluents have indexes", node.at);
  }
}

export function compileTest(node: Expression, scope: Scope): Test {
  const value = compileValue(node, scope);
  if (node.kind === "binary" && !"+-*/".includes(node.operator)) return value as Test;
  return (frame) => {
    const result = value(frame) ?? false;
    if (typeof result === "boolean") return result;
    throw new InputError(`expected true or false, but found ${spelt(result)}`, node.at);
  };
}

export function compileNumber(node: Expression, scope: Scope): (frame: Frame) => number {
  const value = compileValue(node, scope);
  return (frame) => numberOf(value(frame), node);
}

export function compileWhole(node: Expression, scope: Scope): (frame: Frame) => number {
  const value = compileNumber(node, scope);
  return (frame) => {
    const result = value(frame);
    if (Number.isSafeInteger(result)) return result;
    throw new InputError(`expected a whole number, but found ${result}`, node.at);
  };
}

/** Selects among the other components, or among all of them in an observation. */
export function compileSelection(predicate: Expression, outer: Scope): Selection {
  const scope = { ...outer, inPredicate: true, draws: false };
  // The usual conjunct, `that.name == value`, needs its value worked out only once for all components.
  const conjuncts = flatten(predicate, "&&");
  const keys = conjuncts.filter(isKey).map(({ operands: [attribute, value] }) => ({
    name: scope.tupleName((attribute as Node<"member">).name),
    value: compileValue(value, scope),
    wanted: undefined as Value | undefined,
  }));
  const others = conjuncts.filter((conjunct) => !isKey(conjunct));
  const rest = others.length > 0 ? compileTest(allOf(others), scope) : undefined;
  const inComponent = scope.inComponent === true;
  const hasKeys = (component: Component): boolean => {
    for (const { name, wanted } of keys) {
      if (!same(component.attributes[name], wanted) || (inComponent && !component.published[name])) return false;
    }
    return true;
  };
  return (frame, visit) => {
    for (const key of keys) if ((key.wanted = key.value(frame)) === undefined) return;
    const { that, self, components } = frame;
    toil(frame, components.length);
    for (const component of components) {
      if (!hasKeys(component) || (inComponent && component === self)) continue;
      frame.that = component;
      if (!rest || rest(frame)) visit(component);
    }
    frame.that = that;
  };
}

function isKey(node: Expression): node is Node<"binary"> {
  const isOfThat = (each: Expression): boolean => each.kind === "member" && !isOwn(each);
  if (node.kind !== "binary" || node.operator !== "==" || !isOfThat(node.operands[0])) return false;
  let varies = false;
  walk(node.operands[1], (each) => (varies ||= isOfThat(each)));
  return !varies;
}

const isOwn = ({ operands: [owner] }: Node<"member">): boolean => (owner as Node<"name">).name === "this";

const ZERO: Expression = { kind: "literal", type: "int", value: 0 };

function numberOf(value: Value | undefined, { at }: Expression): number {
  if (typeof value === "number") return value;
  throw new InputError(`expected a number, but found ${value === undefined ? "no such attribute" : spelt(value)}`, at);
}

// A component's predicates see only interfaces.
function compileAttribute(node: Node<"member">, scope: Scope): Evaluate {
  const { name, at } = node;
  const own = isOwn(node);
  if (own ? !scope.inComponent : !scope.inPredicate) {
    throw new InputError(own ? "there is no 'this' here" : "'that' belongs in a predicate", at);
  }
  const { inPredicate, inComponent } = scope;
  const number = scope.tupleName(name);
  return (frame) => {
    const component = own ? frame.self : frame.that;
    const value = component.attributes[number];
    if (inPredicate) return inComponent && !component.published[number] ? undefined : value;
    if (value === undefined) throw new InputError(`${quoted(component.id)} has no attribute ${quoted(name)}`, at);
    return value;
  };
}

// Any comparison with an unpublished attribute is false, even `!=`.
function compileBinary(operator: BinaryOperator, first: Expression, second: Expression, scope: Scope): Evaluate {
  if (operator === "&&" || operator === "||") {
    const [left, right] = [compileTest(first, scope), compileTest(second, scope)];
    return operator === "&&" ? (frame) => left(frame) && right(frame) : (frame) => left(frame) || right(frame);
  }
  const [left, right] = [compileOperand(first, scope), compileOperand(second, scope)];
  if (operator === "==" || operator === "!=") {
    const equal = operator === "==";
    return (frame) => {
      const one = left.in(frame);
      const other = right.in(frame);
      return one !== undefined && other !== undefined && same(one, other) === equal;
    };
  }
  const code = NUMERIC.indexOf(operator);
  return (frame) => {
    const one = left.in(frame);
    const other = right.in(frame);
    if (typeof one === "number" && typeof other === "number") return calculate(code, one, other);
    if (one === undefined || other === undefined) return "+-*/".includes(operator) ? undefined : false;
    return calculate(code, numberOf(one, first), numberOf(other, second));
  };
}

const NUMERIC: BinaryOperator[] = ["+", "-", "*", "/", "<", "<=", ">", ">="];

// A choice by a small number is inlined, where a table of functions would cost a call.
function calculate(code: number, left: number, right: number): number | boolean {
  if (code < 4) return code === 0 ? left + right : code === 1 ? left - right : code === 2 ? left * right : left / right;
  return code === 4 ? left < right : code === 5 ? left <= right : code === 6 ? left > right : left >= right;
}

function compileCall(node: Node<"call">, scope: Scope): Evaluate {
  const { name, operands, at } = node;
  const needs = (count: number): void => {
    if (operands.length !== count) throw new InputError(`${name} takes ${count} values, not ${operands.length}`, at);
  };
  if (name === "count" || name === "sum" || name === "mean") {
    needs(name === "count" ? 1 : 2);
    return compileAggregate(node, scope);
  }
  if (name === "random") {
    needs(2);
    if (!scope.draws) throw new InputError("random cannot be used here", at);
    const [lowest, highest] = operands.map((operand) => compileWhole(operand, scope));
    return (frame) => {
      const [low, high] = [lowest(frame), highest(frame)];
      if (low > high) throw new InputError(`no whole number lies from ${low} to ${high}`, at);
      return low + Math.floor(frame.random() * (high - low + 1));
    };
  }
  if (!Object.hasOwn(functions, name)) throw new InputError(`there is no function ${quoted(name)} here`, at);
  const apply = functions[name];
  needs(apply.length);
  const [first, second] = [...operands, ZERO].map((operand) => compileOperand(operand, scope));
  return (frame) => {
    const one = first.in(frame);
    const other = second.in(frame);
    return one === undefined || other === undefined ? undefined : apply(numberOf(one, node), numberOf(other, node));
  };
}

function compileAggregate({ name, operands, at }: Node<"call">, scope: Scope): Evaluate {
  if (!scope.senses) throw new InputError(`${name} cannot be used here`, at);
  const select = compileSelection(operands.at(-1)!, scope);
  const term = name === "count" ? undefined : compileNumber(operands[0], { ...scope, inPredicate: true });
  return (frame) => {
    let count = 0;
    let sum = 0;
    select(frame, () => {
      count++;
      if (term) sum += term(frame);
    });
    return name === "count" ? count : name === "sum" ? sum : sum / count;
  };
}
