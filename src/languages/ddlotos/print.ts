// Prints a specification as text that reads back the same.
import { type Expression, rewrite, variable } from "../../base/expression.js";
import { printExpression } from "../automata/print.js";
import { printSpan } from "../automata/times.js";
import { termKey } from "./configurations.js";
import type { Behaviour, Declaration, Part, Specification, Step } from "./syntax.js";

const WIDTH = 100;
const INDENT = "  ";

export function printSpecification({ name, gates, declarations, localities, processes }: Specification): string {
  const sites = localities.map((locality) => {
    const lines = print(locality.behaviour);
    return `${locality.name}(${lines.length > 1 ? `${["", ...lines].join("\n    ")}\n${INDENT}` : lines[0]})`;
  });
  return [
    `specification ${name}${gatesOf(gates)} :=`,
    ...printDeclarations(declarations).map((line) => INDENT + line),
    "behavior",
    INDENT + sites.join(`\n${INDENT}| `),
    "where",
    ...processes.flatMap(({ name: own, gates: formal, parameters, body, comment }) => [
      "",
      ...(comment ? [`${INDENT}(* ${comment.replace(/\*\)/g, "* )").replace(/\s+/g, " ")} *)`] : []),
      `${INDENT}process ${own}${gatesOf(formal)}${parameters.length > 0 ? `(${parameters.join(", ")})` : ""} :=`,
      ...print(body).map((line) => INDENT + INDENT + line),
      `${INDENT}endproc`,
    ]),
    "endspec\n",
  ].join("\n");
}

function printDeclarations(declarations: Declaration[]): string[] {
  const lines: string[] = [];
  declarations.forEach((declaration, index) => {
    const text = printDeclaration(declaration);
    const joins =
      ["event", "clock", "channel", "flow"].includes(declaration.kind) &&
      declarations[index - 1]?.kind === declaration.kind;
    if (joins && lines.at(-1)!.length + text.length < WIDTH) lines.push(`${lines.pop()}, ${text}`);
    else lines.push(`${declaration.kind} ${text}`);
  });
  return lines;
}

function printDeclaration(declaration: Declaration): string {
  switch (declaration.kind) {
    case "duration":
      return `${declaration.name} = ${printSpan(declaration.span)}`;
    case "var":
      return `${declaration.name}: {${declaration.values.map(printTerm).join(", ")}}`;
    case "assume":
      return [declaration.urgency, declaration.environment, declaration.ends && `ends ${declaration.ends}`]
        .filter(Boolean)
        .join(", ");
    default:
      return "initial" in declaration && declaration.initial > 0
        ? `${declaration.name} = ${declaration.initial}`
        : declaration.name;
  }
}

function print(node: Behaviour): string[] {
  switch (node.kind) {
    case "stop":
    case "exit":
      return [node.kind + limitOf(node)];
    case "call":
      return [
        `${node.name}${gatesOf(node.gates ?? [])}${node.operands?.length ? `(${node.operands.map(printTerm).join(", ")})` : ""}`,
      ];
    case "mark":
      return print(node.operands[0]);
    case "step":
      return [`${printStep(node)};`, ...enclosed(node.operands[0])];
    case "guard":
      return prefixed(`[${printCondition(node.test)}] -> `, enclosed(node.operands[0]));
    case "delay":
      return prefixed(`delay(${node.time}) `, enclosed(node.operands[0]));
    case "hide":
      return [`hide ${node.gates.join(", ")} in`, ...enclosed(node.operands[0])];
    default: {
      const sign = signOf(node);
      const isChain = (operand: Behaviour): boolean =>
        sign === "|||" && operand.kind === "parallel" && signOf(operand) === sign;
      const flat = (each: Behaviour): Behaviour[] =>
        isChain(each) && each.kind === "parallel" ? each.operands.flatMap(flat) : [each];
      return node.operands.flatMap(flat).flatMap((operand, index) => {
        const lines = enclosed(operand, sign === ">>");
        return prefixed(index === 0 ? " ".repeat(sign.length + 1) : `${sign} `, lines, " ".repeat(sign.length + 1));
      });
    }
  }
}

function signOf(node: Behaviour): string {
  if (node.kind !== "parallel") return node.kind === "choice" ? "[]" : node.kind === "disable" ? "[>" : ">>";
  return node.gates === "all" ? "||" : node.gates.length > 0 ? `|${gatesOf(node.gates)}|` : "|||";
}

// Before ">>" a guard would take what follows into its own branch.
function enclosed(node: Behaviour, beforeEnabling = false): string[] {
  if (node.kind === "mark") return enclosed(node.operands[0], beforeEnabling);
  const isPrefix = ["step", "guard", "delay"].includes(node.kind) && !beforeEnabling;
  return isPrefix || ["stop", "exit", "call"].includes(node.kind)
    ? print(node)
    : ["(", ...print(node).map((line) => INDENT + line), ")"];
}

function prefixed(prefix: string, [first, ...rest]: string[], indent = ""): string[] {
  return [prefix + first, ...rest.map((line) => indent + line)];
}

function printStep(step: Step): string {
  const cleared = step.parts.filter(({ kind }) => kind === "clear");
  const parts = step.parts.flatMap((part) => {
    if (part.kind !== "clear") return printPart(part);
    return part === cleared[0] ? `clear(${cleared.map(({ name }) => name).join(", ")})` : [];
  });
  return (
    parts.join(" & ") +
    (step.waited ? `@${step.waited}` : "") +
    limitOf(step) +
    (step.test ? `[${printCondition(step.test)}]` : "")
  );
}

function printPart(part: Part): string {
  if (part.kind === "send") return `${part.name}!${part.value ? printTerm(part.value) : ""}`;
  if (part.kind === "receive") return `${part.name}?${part.variable ?? ""}`;
  if (part.kind === "after") return `after(${printSpan(part.span)}${part.name ? `, ${part.name}` : ""})`;
  if (part.kind === "copy") return `copy(${part.name}, ${part.to})`;
  return part.kind === "action" ? part.name : `${part.kind}(${part.name})`;
}

function printTerm(term: Expression): string {
  return term.kind === "label" && term.name.includes("'") ? `"${term.name}"` : termKey(term);
}

function printCondition(test: Expression): string {
  const names: string[] = [];
  const numbered = rewrite(test, (node) =>
    node.kind === "name" || node.kind === "label" ? variable(names.push(printTerm(node)) - 1) : undefined,
  );
  return printExpression(numbered, names);
}

function gatesOf(gates: string[]): string {
  return gates.length > 0 ? `[${gates.join(", ")}]` : "";
}

function limitOf(offer: Behaviour): string {
  return "limit" in offer && offer.limit !== undefined ? `{${offer.limit}}` : "";
}
