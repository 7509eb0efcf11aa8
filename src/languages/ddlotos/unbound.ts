// A name that nothing binds is chosen at the start, with a value for each case that its comparisons tell apart.
import { InputError } from "../../base/errors.js";
import { bool, type Expression, int, walk } from "../../base/expression.js";
import { listed, quoted } from "../../base/wording.js";
import { termKey } from "./configurations.js";
import type { Notes } from "./readings.js";

interface Comparison {
  name: Expression & { kind: "name" };
  term: Expression;
  /** Whether it holds for what is not the term. */
  excludes: boolean;
}

/** The values of each unbound name in some conditions. */
export function unboundVariables(
  tests: Expression[],
  isBound: (name: string) => boolean,
  notes: Notes,
): Map<string, Expression[]> {
  const byName = new Map<string, Comparison[]>();
  for (const comparison of [...new Set(tests)].flatMap((test) => comparisonsIn(test, false, isBound))) {
    const { name } = comparison.name;
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name)!.push(comparison);
  }
  const entries = Array.from(byName, ([name, comparisons]): [string, Expression[]] => {
    const values = casesOf(comparisons);
    const choice = listed(values.map(termKey), "or");
    notes.add(
      `nothing in the specification sets ${quoted(name)}, so it is any one of ${choice}`,
      comparisons[0].name.at,
    );
    return [name, values];
  });
  return new Map(entries);
}

function comparisonsIn(node: Expression, negated: boolean, isBound: (name: string) => boolean): Comparison[] {
  if (node.kind === "name") return isBound(node.name) ? [] : [{ name: node, term: bool(true), excludes: false }];
  if (node.kind === "unary" && node.operator === "!") return comparisonsIn(node.operands[0], true, isBound);
  if (node.kind === "binary") {
    const { operator, operands } = node;
    if (operator === "&&" || operator === "||")
      return operands.flatMap((operand) => comparisonsIn(operand, negated, isBound));
    const [name, term] = operands[0].kind === "name" ? operands : [operands[1], operands[0]];
    if (name.kind === "name" && !isBound(name.name) && (term.kind === "literal" || term.kind === "label")) {
      return [{ name, term, excludes: negated || operator === "!=" }];
    }
  }
  walk(node, (leaf) => {
    if (leaf.kind !== "name" || isBound(leaf.name)) return;
    throw new InputError(`declare the values of ${quoted(leaf.name)}, as in 'var ${leaf.name}: 0..9'`, leaf.at);
  });
  return [];
}

function casesOf(comparisons: Comparison[]): Expression[] {
  const terms = comparisons.map(({ term }) => term);
  if (terms.every((term) => term.kind === "literal" && term.type === "bool")) return [int(0), int(1)];
  const numbers = terms.flatMap((term) =>
    term.kind === "literal" ? [term.value - 1, term.value, term.value + 1] : [],
  );
  const words = new Set(terms.flatMap((term) => (term.kind === "label" ? [term.name] : [])));
  if (numbers.length === 0 && (words.size === 1 || comparisons.some(({ excludes }) => excludes)))
    words.add("anything else");
  const sorted = [...new Set(numbers)].sort((left, right) => left - right);
  return [...sorted.map(int), ...Array.from(words, (name): Expression => ({ kind: "label", name }))];
}
