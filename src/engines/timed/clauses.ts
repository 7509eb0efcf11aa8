// Separates what a condition says about clocks from what it says about variables.
import { InputError } from "../../base/errors.js";
import { evaluate, functions } from "../../base/evaluate.js";
import {
  allOf,
  anyOf,
  binary,
  bool,
  type Comparison,
  type Expression,
  int,
  not,
  rewrite,
  variable,
  walk,
} from "../../base/expression.js";
import { MOST_VARIABLES, type Variable } from "./network.js";

/** Stands for the clock that is always zero. */
export const ZERO = -1;

/** `left - right` is below `bound`, or at most that. It applies only `when` a condition holds, if there is one. */
export interface Constraint {
  left: number;
  right: number;
  strict: boolean;
  bound: Expression;
  when?: Expression;
}

/** A conjunction, which for each discrete state is a zone. */
export interface Clause {
  conditions: Expression[];
  constraints: Constraint[];
  deadlock?: boolean;
}

/** `left - right` compared with a bound. `left` is never ZERO. */
export interface ClockTest {
  left: number;
  right: number;
  comparison: Comparison;
  bound: Expression;
}

const MOST_CLAUSES = 2000;
const MIRRORED: Record<Comparison, Comparison> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" };
const NEGATED: Record<Comparison, Comparison> = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==" };

export function contains(expression: Expression, test: (node: Expression) => boolean): boolean {
  let found = false;
  walk(expression, (node) => void (found ||= test(node)));
  return found;
}

export function readsClock(expression: Expression, variables: Variable[]): boolean {
  return contains(expression, (node) => node.kind === "variable" && variables[node.index].kind === "clock");
}

export function asksDeadlock(expression: Expression): boolean {
  return contains(expression, ({ kind }) => kind === "label");
}

/** The value of an expression that depends on no state. */
export function constantOf(expression: Expression): number | undefined {
  const varies = (node: Expression): boolean =>
    node.kind === "call"
      ? !Object.hasOwn(functions, node.name)
      : !["literal", "unary", "binary", "conditional"].includes(node.kind);
  return contains(expression, varies) ? undefined : evaluate(expression, () => NaN);
}

/** The value of an expression over plain variables, in a discrete state. */
export function valueIn(expression: Expression, values: ArrayLike<number>): number {
  return evaluate(expression, (leaf) => (leaf.kind === "variable" ? values[leaf.index] : NaN));
}

/** Bounds on the values that an expression can take. */
export function rangeOf(node: Expression, variables: Variable[]): [least: number, most: number] {
  const constant = constantOf(node);
  if (constant !== undefined) return [constant, constant];
  if (node.kind === "variable") {
    const { least, most } = variables[node.index];
    return [least, most];
  }
  const ranges = "operands" in node ? node.operands.map((operand) => rangeOf(operand, variables)) : [];
  const span = (values: number[]): [number, number] => [Math.min(...values), Math.max(...values)];
  if (node.kind === "index") return ranges[0];
  if (node.kind === "conditional") return span(ranges.slice(1).flat());
  if (node.kind === "unary" && node.operator === "-") return [-ranges[0][1], -ranges[0][0]];
  if (node.kind === "call" && node.name === "within") return [ranges[1][0], ranges[2][0]];
  if (node.kind === "call" && (node.name === "min" || node.name === "max")) return span(ranges.flat());
  if (node.kind === "binary" && (node.operator === "div" || node.operator === "%")) {
    return span(ranges[0].flatMap((end) => [end, -end]));
  }
  if (node.kind === "binary" && ["+", "-", "*"].includes(node.operator)) {
    const corner = (left: number, right: number): number => constantOf(binary(node.operator, int(left), int(right)))!;
    return span(ranges[0].flatMap((left) => ranges[1].map((right) => corner(left, right))));
  }
  return node.kind === "call" ||
    node.kind === "assignment" ||
    (node.kind === "binary" && "&|^<<>>".includes(node.operator))
    ? [-(2 ** 31), 2 ** 31 - 1]
    : [0, 1];
}

/** The values that an offset into an array can take. Those into nested arrays are sums of strides. */
export function offsetsOf(node: Expression, variables: Variable[]): number[] {
  if (node.kind === "binary" && (node.operator === "+" || node.operator === "*")) {
    const [lefts, rights] = node.operands.map((operand) => offsetsOf(operand, variables));
    return lefts.flatMap((left) => rights.map((right) => (node.operator === "+" ? left + right : left * right)));
  }
  const [least, most] = rangeOf(node, variables);
  if (most - least >= MOST_VARIABLES)
    throw new InputError("a clock or channel that is passed by reference needs a constant index", node.at);
  return Array.from({ length: most - least + 1 }, (_, index) => least + index);
}

/** A condition as a disjunction of clauses. */
export function clausesOf(node: Expression, variables: Variable[], holds = true): Clause[] {
  if (!readsClock(node, variables) && !asksDeadlock(node)) {
    const constant = constantOf(node);
    if (constant === undefined) return [{ conditions: [holds ? node : not(node)], constraints: [] }];
    return (constant !== 0) === holds ? [{ conditions: [], constraints: [] }] : [];
  }
  if (node.kind === "label") return [{ conditions: [], constraints: [], deadlock: holds }];
  if (node.kind === "unary" && node.operator === "!") return clausesOf(node.operands[0], variables, !holds);
  if (node.kind === "binary" && (node.operator === "&&" || node.operator === "||")) {
    const [left, right] = node.operands.map((operand) => clausesOf(operand, variables, holds));
    if (left.length * right.length > MOST_CLAUSES) {
      throw new InputError(`a condition on clocks may have at most ${MOST_CLAUSES} alternatives`, node.at);
    }
    return (node.operator === "&&") === holds ? conjoin(left, right) : disjoin([...left, ...right]);
  }
  const cases = byCases(node, variables);
  if (cases) return clausesOf(cases, variables, holds);
  const test = clockTestOf(node, variables);
  return clausesOfTest({ ...test, comparison: holds ? test.comparison : NEGATED[test.comparison] });
}

/** A copy of a condition in which `replace` has turned every test of clocks into something else. */
export function replaceClockTests(
  condition: Expression,
  variables: Variable[],
  replace: (test: ClockTest) => Expression,
): Expression {
  return rewrite(condition, (node) => {
    if (!readsClock(node, variables)) return node;
    if ((node.kind === "unary" || node.kind === "binary") && ["!", "&&", "||"].includes(node.operator))
      return undefined;
    const cases = byCases(node, variables);
    return cases ? replaceClockTests(cases, variables, replace) : replace(clockTestOf(node, variables));
  });
}

function conjoin(lefts: Clause[], rights: Clause[]): Clause[] {
  return lefts.flatMap((left) =>
    rights
      .filter(({ deadlock }) => deadlock === undefined || left.deadlock !== !deadlock)
      .map((right) => ({
        conditions: [...left.conditions, ...right.conditions],
        constraints: [...left.constraints, ...right.constraints],
        deadlock: left.deadlock ?? right.deadlock,
      })),
  );
}

// "d or (c and Z)" is one clause, "(d or c) and (Z unless d)", so that implications need no case split.
function disjoin(clauses: Clause[]): Clause[] {
  const discrete = clauses.filter(({ constraints, deadlock }) => constraints.length === 0 && deadlock === undefined);
  const others = clauses.filter((clause) => !discrete.includes(clause));
  if (discrete.length === 0) return others;
  const escape = anyOf(discrete.map(({ conditions }) => allOf(conditions)));
  if (others.length !== 1 || others[0].deadlock !== undefined) {
    return [{ conditions: [escape], constraints: [] }, ...others];
  }
  const [{ conditions, constraints }] = others;
  return [
    {
      conditions: conditions.length > 0 ? [binary("||", escape, allOf(conditions))] : [],
      constraints: constraints.map((each) => ({
        ...each,
        when: allOf([not(escape), ...(each.when ? [each.when] : [])]),
      })),
    },
  ];
}

// Spells out a conditional, or a clock that is picked from an array, as one implication for each case.
function byCases(node: Expression, variables: Variable[]): Expression | undefined {
  if (node.kind === "conditional") {
    const [test, ifTrue, ifFalse] = node.operands;
    return binary("&&", binary("||", not(test), ifTrue), binary("||", test, ifFalse));
  }
  let picked: Expression | undefined;
  walk(node, (each) => void (each.kind === "index" && readsClock(each, variables) && (picked ??= each)));
  if (picked?.kind !== "index" || picked.operands[0].kind !== "variable") return undefined;
  const [{ index: first }, offset] = picked.operands;
  const caseOf = (value: number): Expression =>
    rewrite(node, (each) => (each === picked ? variable(first + value) : undefined));
  return allOf(
    offsetsOf(offset, variables).map((value) => binary("||", binary("!=", offset, int(value)), caseOf(value))),
  );
}

function clockTestOf(node: Expression, variables: Variable[]): ClockTest {
  const refusal = (): InputError =>
    new InputError("only a clock, or the difference of two, can be compared with a number", node.at);
  if (node.kind !== "binary" || !Object.hasOwn(MIRRORED, node.operator)) throw refusal();
  const added: number[] = [];
  const subtracted: number[] = [];
  let rest = int(0);
  const gather = (term: Expression, positive: boolean): void => {
    if (asksDeadlock(term)) throw refusal();
    if (!readsClock(term, variables)) rest = binary(positive ? "-" : "+", rest, term);
    else if (term.kind === "variable") (positive ? added : subtracted).push(term.index);
    else if (term.kind === "unary" && term.operator === "-") gather(term.operands[0], !positive);
    else if (term.kind === "binary" && (term.operator === "+" || term.operator === "-")) {
      gather(term.operands[0], positive);
      gather(term.operands[1], positive === (term.operator === "+"));
    } else throw refusal();
  };
  gather(node.operands[0], true);
  gather(node.operands[1], false);
  if (added.length > 1 || subtracted.length > 1) throw refusal();
  const comparison = node.operator as Comparison;
  return added.length > 0
    ? { left: added[0], right: subtracted[0] ?? ZERO, comparison, bound: folded(rest) }
    : { left: subtracted[0], right: ZERO, comparison: MIRRORED[comparison], bound: negative(rest) };
}

function clausesOfTest({ left, right, comparison, bound }: ClockTest): Clause[] {
  const below = (strict: boolean): Constraint => ({ left, right, strict, bound });
  const above = (strict: boolean): Constraint => ({ left: right, right: left, strict, bound: negative(bound) });
  const alternatives = {
    "<": [[below(true)]],
    "<=": [[below(false)]],
    ">": [[above(true)]],
    ">=": [[above(false)]],
    "==": [[below(false), above(false)]],
    "!=": [[below(true)], [above(true)]],
  };
  return alternatives[comparison].map((constraints) => ({ conditions: [], constraints }));
}

function negative(value: Expression): Expression {
  return folded({ kind: "unary", operator: "-", operands: [value] });
}

function folded(value: Expression): Expression {
  const constant = constantOf(value);
  return constant === undefined ? value : int(constant);
}

/** The one clause that an invariant must be. */
export function convexClause(invariant: Expression | undefined, variables: Variable[]): Clause {
  const clauses = clausesOf(invariant ?? bool(true), variables);
  if (clauses.length > 1) throw new InputError("an invariant cannot offer alternatives between clocks", invariant?.at);
  return clauses[0] ?? { conditions: [bool(false)], constraints: [] };
}
