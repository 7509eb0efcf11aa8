// Prints a network's expressions and statements in UPPAAL's syntax.
import type { Expression } from "../../base/expression.js";
import type { Statement } from "../../engines/timed/network.js";

const LEVELS = [
  ["||"],
  ["&&"],
  ["|"],
  ["^"],
  ["&"],
  ["==", "!="],
  ["<", "<=", ">", ">="],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "div", "%"],
];
const TIGHTEST = LEVELS.length;

/** `loosest` is the level of the operator that the expression is an operand of. */
export function printExpression(node: Expression, names: string[], loosest = -1): string {
  const print = (operand: Expression, level = -1): string => printExpression(operand, names, level);
  const bracketed = (level: number, text: string): string => (level < loosest ? `(${text})` : text);
  switch (node.kind) {
    case "literal":
      return node.type === "bool"
        ? String(node.value !== 0)
        : bracketed(node.value < 0 ? TIGHTEST - 1 : TIGHTEST, String(node.value));
    case "variable":
      return names[node.index];
    case "unary":
      return bracketed(TIGHTEST, node.operator + print(node.operands[0], TIGHTEST + 1));
    case "binary": {
      const level = LEVELS.findIndex((operators) => operators.includes(node.operator));
      const right = print(node.operands[1], level <= 1 ? level : level + 1);
      return bracketed(level, `${print(node.operands[0], level)} ${node.operator.replace("div", "/")} ${right}`);
    }
    case "conditional":
      return bracketed(
        -1,
        `${print(node.operands[0], 0)} ? ${print(node.operands[1], 0)} : ${print(node.operands[2])}`,
      );
    case "assignment":
      return bracketed(
        -1,
        `${print(node.operands[0])} ${node.operator?.replace("div", "/") ?? ""}= ${print(node.operands[1])}`,
      );
    case "index":
      return `${print(node.operands[0]).replace(/\[\d+\]/g, "")}[${print(node.operands[1])}]`;
    case "call":
      if (node.name === "within") return print(node.operands[0], loosest);
      return `${node.name.split(" ")[0]}(${node.operands.map((operand) => print(operand)).join(", ")})`;
    default:
      return node.kind === "label" ? node.name : "";
  }
}

export function printStatement(statement: Statement, names: string[]): string {
  const print = (node: Expression): string => printExpression(node, names);
  const block = (body: Statement[]): string => `{ ${body.map((each) => printStatement(each, names)).join(" ")} }`;
  switch (statement.kind) {
    case "do":
      return `${print(statement.expression)};`;
    case "if":
      return `if (${print(statement.test)}) ${block(statement.body)}${statement.otherwise.length > 0 ? ` else ${block(statement.otherwise)}` : ""}`;
    case "while":
      return `while (${print(statement.test)}) ${block(statement.body)}`;
    case "return":
      return statement.value ? `return ${print(statement.value)};` : "return;";
  }
}

/** Hands out distinct names that are identifiers in every timed notation. */
export class Identifiers {
  private readonly taken = new Set<string>();

  constructor(private readonly isReserved: (name: string) => boolean) {}

  for(wish: string): string {
    const letters = wish
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .replace(/ß/g, "ss")
      .replace(/[\W_]+/g, "_")
      .replace(/^_+|_+$/g, "");
    const base = /^[A-Za-z]/.test(letters) ? letters : `n${letters && "_"}${letters}`;
    let name = base;
    for (let count = 2; this.taken.has(name) || this.isReserved(name); count++) name = `${base}_${count}`;
    this.taken.add(name);
    return name;
  }
}
