// The formula files of the Model Checking Contest: reachability, and upper bounds.
import { InputError } from "../../base/errors.js";
import {
  allOf,
  anyOf,
  binary,
  type BinaryOperator,
  bool,
  type Expression,
  int,
  not,
  sumOf,
} from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import { MOST_TOKENS } from "../../engines/nets/net.js";
import { readXml, type XmlElement } from "../xml/read.js";

/** The contest itself now uses only the first. TAPAAL writes them all. */
const OPERATORS = new Map<string, BinaryOperator>([
  ["integer-le", "<="],
  ["integer-lt", "<"],
  ["integer-ge", ">="],
  ["integer-gt", ">"],
  ["integer-eq", "=="],
  ["integer-ne", "!="],
  ["integer-difference", "-"],
  ["integer-product", "*"],
]);

export interface ContestProperty {
  id: string;
  /** Throws InputError for a formula of another examination, such as CTL. */
  formula(): Expression;
}

export function readContestProperties(text: string): ContestProperty[] {
  const ids = new Set<string>();
  return readXml(text, { root: "property-set", skip: ["description"] })
    .childrenNamed("property")
    .map((property) => {
      const id = property.child("id")?.text.trim();
      const formula = property.child("formula");
      if (!id || !formula) throw new InputError("a property needs an <id> and a <formula>", property.at);
      if (ids.has(id)) throw new InputError(`two properties have the id ${quoted(id)}`, property.at);
      ids.add(id);
      return { id, formula: () => expressionOf(only(formula)) };
    });
}

function only(element: XmlElement): XmlElement {
  if (element.children.length === 1) return element.children[0];
  throw new InputError(`<${element.name}> must hold one element`, element.at);
}

function expressionOf(element: XmlElement): Expression {
  const { name, at, children } = element;
  const operands = (): Expression[] => children.map(expressionOf);
  const operator = OPERATORS.get(name);
  if (operator) {
    if (children.length !== 2) throw new InputError(`<${name}> must hold two elements`, at);
    return binary(operator, expressionOf(children[0]), expressionOf(children[1]));
  }
  switch (name) {
    case "exists-path":
    case "all-paths":
      return { kind: "query", operator: name === "all-paths" ? "A" : "E", operands: [expressionOf(only(element))], at };
    case "finally":
    case "globally":
      return {
        kind: "temporal",
        operator: name === "finally" ? "F" : "G",
        operands: [expressionOf(only(element))],
        at,
      };
    case "place-bound":
      return { kind: "query", operator: "sup", operands: [bool(true), sumOf(operands())], at };
    case "conjunction":
      return allOf(operands());
    case "disjunction":
      return anyOf(operands());
    case "negation":
      return not(expressionOf(only(element)));
    case "true":
    case "false":
      return bool(name === "true");
    case "deadlock":
      return { kind: "name", name, at };
    case "integer-sum":
    case "tokens-count":
      return sumOf(operands());
    case "integer-constant":
      if (/^\s*\d+\s*$/.test(element.text) && Number(element.text) <= MOST_TOKENS) return int(Number(element.text));
      throw new InputError(`${quoted(element.text)} is not a whole number up to ${MOST_TOKENS}`, at);
    case "place":
      return { kind: "label", name: element.text.trim(), at };
    case "is-fireable":
      return anyOf(operands());
    case "transition":
      return { kind: "call", name: "enabled", operands: [{ kind: "label", name: element.text.trim(), at }], at };
    default:
      throw new InputError(`<${name}> is not supported: only reachability and upper-bound formulas are`, at);
  }
}
