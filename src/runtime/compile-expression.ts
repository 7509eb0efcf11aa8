// The one compiler from expressions to WebAssembly text. A bool or int is an i32, and a double is an f64.
import type { BinaryOperator, Expression, ValueType } from "../base/expression.js";
import type { Problem } from "../base/report.js";

/** Folded WebAssembly text that leaves one value. */
export interface Code {
  type: ValueType;
  text: string;
}

/** What a model contributes to the meaning of its expressions. */
export interface Scope {
  /** Compiles a variable, or any other node that only this model understands. */
  compile(node: Expression): Code;
  /** Collects the errors that the code can raise as it runs, for `startModel`. */
  errors: Problem[];
  /** Whether integer arithmetic that leaves 32 bits is an error. Otherwise it wraps around. */
  checksOverflow?: boolean;
}

/** Every function that holds compiled expressions declares these locals. None is live across a subexpression. */
export const SCRATCH_LOCALS = "(local $left i32) (local $right i32) (local $wide i64) (local $real f64)";

const INT_INSTRUCTIONS: Partial<Record<BinaryOperator, string>> = {
  "==": "eq",
  "!=": "ne",
  "<": "lt_s",
  "<=": "le_s",
  ">": "gt_s",
  ">=": "ge_s",
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "div_s",
  div: "div_s",
  "%": "rem_s",
  "&": "and",
  "|": "or",
  "^": "xor",
  "<<": "shl",
  ">>": "shr_s",
};
const COMPARISONS = new Set(["==", "!=", "<", "<=", ">", ">="]);
/** A right operand of && or || with shorter text than this is cheaper to evaluate than to branch around. */
const LONGEST_EAGER_OPERAND = 200;

export function compileExpression(node: Expression, scope: Scope): Code {
  const operands = (): Code[] =>
    "operands" in node ? node.operands.map((each) => compileExpression(each, scope)) : [];
  switch (node.kind) {
    case "literal":
      return { type: node.type, text: node.type === "double" ? f64(node.value) : i32(node.value) };
    case "unary": {
      const [operand] = operands();
      if (node.operator === "!") return { type: "bool", text: `(i32.eqz ${asBool(operand)})` };
      if (node.operator === "~") return { type: "int", text: `(i32.xor ${operand.text} ${i32(-1)})` };
      if (operand.type === "double") return { type: "double", text: `(f64.neg ${operand.text})` };
      return compileBinary("-", { type: "int", text: i32(0) }, operand, node, scope);
    }
    case "binary": {
      const [left, right] = operands();
      return compileBinary(node.operator, left, right, node, scope);
    }
    case "conditional": {
      const [test, ...branches] = operands();
      const type = commonType(branches);
      const [ifTrue, ifFalse] = branches.map((branch) => (type === "double" ? asDouble(branch) : branch.text));
      return { type, text: `(if (result ${wasmType(type)}) ${asBool(test)} (then ${ifTrue}) (else ${ifFalse}))` };
    }
    case "call":
      return Object.hasOwn(builtIns, node.name) ? builtIns[node.name](operands(), node, scope) : scope.compile(node);
    default:
      return scope.compile(node);
  }
}

export const i32 = (value: number): string => `(i32.const ${value})`;
export const i64 = (value: bigint | number): string => `(i64.const ${BigInt.asIntN(64, BigInt(value))})`;
export const f64 = (value: number): string =>
  `(f64.const ${String(value).replace("Infinity", "inf").replace("NaN", "nan")})`;

const wasmType = (type: ValueType): string => (type === "double" ? "f64" : "i32");

export function asDouble({ type, text }: Code): string {
  return type === "double" ? text : `(f64.convert_i32_s ${text})`;
}

/** An i32 that is 0 or 1. */
export function asBool({ type, text }: Code): string {
  return type === "bool" ? text : `(${wasmType(type)}.ne ${text} (${wasmType(type)}.const 0))`;
}

/** A statement that raises an InputError at `node` when `condition` is not zero. */
export function failIf(condition: string, message: string, node: Expression, scope: Scope): string {
  const numbers = errorNumbers.get(scope.errors) ?? errorNumbers.set(scope.errors, new Map()).get(scope.errors)!;
  const key = `${node.at?.line} ${node.at?.column} ${message}`;
  const index = numbers.get(key) ?? scope.errors.push({ ...node.at, message }) - 1;
  numbers.set(key, index);
  return `(if ${condition} (then (call $fail ${i32(index)}) (unreachable)))`;
}

/** Equal errors have one number, so that equal code stays equal. */
const errorNumbers = new WeakMap<Problem[], Map<string, number>>();

function commonType(codes: Code[]): ValueType {
  if (codes.some(({ type }) => type === "double")) return "double";
  return codes.every(({ type }) => type === "bool") ? "bool" : "int";
}

function compileBinary(operator: BinaryOperator, left: Code, right: Code, node: Expression, scope: Scope): Code {
  if (operator === "&&" || operator === "||") return compileLogic(operator, asBool(left), asBool(right));
  const instruction = INT_INSTRUCTIONS[operator]!;
  const compares = COMPARISONS.has(operator);
  if (operator === "/" || commonType([left, right]) === "double") {
    const text = `(f64.${instruction.replace("_s", "")} ${asDouble(left)} ${asDouble(right)})`;
    return { type: compares ? "bool" : "double", text };
  }
  if (operator === "div" || operator === "%") {
    const check = failIf(`(i32.eqz (local.tee $right ${right.text}))`, "division by zero", node, scope);
    const divisor = `(block (result i32) ${check} (local.get $right))`;
    return narrowed(instruction, left.text, divisor, node, scope);
  }
  if (scope.checksOverflow && "+-*".includes(operator))
    return narrowed(instruction, left.text, right.text, node, scope);
  return { type: compares ? "bool" : "int", text: `(i32.${instruction} ${left.text} ${right.text})` };
}

// Works in 64 bits, and checks that the result fits in 32.
function narrowed(instruction: string, left: string, right: string, node: Expression, scope: Scope): Code {
  const exact = `(local.tee $wide (i64.${instruction} (i64.extend_i32_s ${left}) (i64.extend_i32_s ${right})))`;
  const check = failIf(`(i64.ne ${exact} (i64.extend32_s (local.get $wide)))`, "integer overflow", node, scope);
  return { type: "int", text: `(block (result i32) ${check} (i32.wrap_i64 (local.get $wide)))` };
}

function compileLogic(operator: "&&" | "||", left: string, right: string): Code {
  if (right.length < LONGEST_EAGER_OPERAND && !/call|set|store|tee|div/.test(right)) {
    return { type: "bool", text: `(i32.${operator === "&&" ? "and" : "or"} ${left} ${right})` };
  }
  const [ifTrue, ifFalse] = operator === "&&" ? [right, i32(0)] : [i32(1), right];
  return { type: "bool", text: `(if (result i32) ${left} (then ${ifTrue}) (else ${ifFalse}))` };
}

type BuiltIn = (operands: Code[], node: Expression, scope: Scope) => Code;

// Evaluates both operands into $left and $right, then `body`.
function withBoth(left: string, right: string, body: string): Code {
  return { type: "int", text: `(block (result i32) ${left} ${right} (local.set $right) (local.set $left) ${body})` };
}

function extreme(name: "min" | "max"): BuiltIn {
  const both = "(local.get $left) (local.get $right)";
  const pick = `(select ${both} (i32.${name === "min" ? "lt_s" : "gt_s"} ${both}))`;
  return (operands) =>
    operands.reduce((left, right) =>
      commonType([left, right]) === "double"
        ? { type: "double", text: `(f64.${name} ${asDouble(left)} ${asDouble(right)})` }
        : withBoth(left.text, right.text, pick),
    );
}

// Converts a whole f64 to an int.
function whole(real: string, node: Expression, scope: Scope): Code {
  const fits = `(f64.eq (f64.convert_i32_s (local.tee $left (i32.trunc_sat_f64_s (local.tee $real ${real})))) (local.get $real))`;
  const check = failIf(`(i32.eqz ${fits})`, "the result is not an integer of 32 bits", node, scope);
  return { type: "int", text: `(block (result i32) ${check} (local.get $left))` };
}

const builtIns: Record<string, BuiltIn> = {
  min: extreme("min"),
  max: extreme("max"),
  floor: ([value], node, scope) => whole(`(f64.floor ${asDouble(value)})`, node, scope),
  ceil: ([value], node, scope) => whole(`(f64.ceil ${asDouble(value)})`, node, scope),
  round: ([value], node, scope) => whole(`(f64.floor (f64.add ${asDouble(value)} ${f64(0.5)}))`, node, scope),
  log: ([value, base]) => ({ type: "double", text: `(call $log ${asDouble(value)} ${asDouble(base)})` }),
  abs([value], node, scope) {
    const text = `(f64.abs ${asDouble(value)})`;
    return value.type === "double" ? { type: "double", text } : whole(text, node, scope);
  },
  pow([base, exponent], node, scope) {
    const text = `(call $pow ${asDouble(base)} ${asDouble(exponent)})`;
    return commonType([base, exponent]) === "double" ? { type: "double", text } : whole(text, node, scope);
  },
  mod([value, modulus], node, scope) {
    const check = failIf(`(i32.le_s (local.get $right) ${i32(0)})`, "mod needs a positive modulus", node, scope);
    const remainder = "(local.tee $left (i32.rem_s (local.get $left) (local.get $right)))";
    const lift = `(i32.and (i32.shr_s (local.get $left) ${i32(31)}) (local.get $right))`;
    return withBoth(value.text, modulus.text, `${check} (i32.add ${remainder} ${lift})`);
  },
};
