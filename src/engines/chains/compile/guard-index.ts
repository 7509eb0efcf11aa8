// Indexes guarded code by the values that its guards demand, so that a state tests only the guards that might hold.
import { allOf, type Expression, flatten } from "../../../base/expression.js";
import { type Arm, selectArm, type Target } from "./select.js";

/** A statement to run in the states where a guard holds. */
export interface Guarded {
  guard: Expression;
  code: () => string;
}

/** How the index reads the state. */
export interface Reader extends Target {
  variable(index: number): string;
  condition(guard: Expression): string;
}

/** The conjunct "this variable has this value". */
export interface Demand {
  variable: number;
  value: number;
}

interface Case {
  demands: Demand[];
  others: Expression[];
  code: () => string;
}

export function demandOf(conjunct: Expression): Demand | undefined {
  if (conjunct.kind === "variable" && conjunct.type === "bool") return { variable: conjunct.index, value: 1 };
  if (conjunct.kind === "unary" && conjunct.operator === "!" && conjunct.operands[0].kind === "variable") {
    return { variable: conjunct.operands[0].index, value: 0 };
  }
  if (conjunct.kind !== "binary" || conjunct.operator !== "==") return undefined;
  const [left, right] = conjunct.operands[0].kind === "literal" ? [...conjunct.operands].reverse() : conjunct.operands;
  if (left.kind !== "variable" || right.kind !== "literal" || right.value !== (right.value | 0)) return undefined;
  return { variable: left.index, value: right.value };
}

/** Statements that run each piece of code whose guard holds, once. They use the local $selector. */
export function indexGuards(pieces: Guarded[], reader: Reader): string {
  const possible = pieces.filter(({ guard }) => guard.kind !== "literal" || guard.value !== 0);
  const cases = possible.map(({ guard, code }): Case => {
    const conjuncts = flatten(guard, "&&");
    return { demands: conjuncts.flatMap((each) => demandOf(each) ?? []), others: conjuncts, code };
  });
  return tree(cases, reader);
}

// Cases that ask nothing of the chosen variable are indexed in a tree of their own, so no code is repeated.
function tree(all: Case[], reader: Reader): string {
  const statements: string[] = [];
  let cases = all;
  for (let variable = mostDemanded(cases); variable !== undefined; variable = mostDemanded(cases)) {
    const byValue = new Map<number, Case[]>();
    const remaining: Case[] = [];
    for (const each of cases) {
      const demand = each.demands.find((candidate) => candidate.variable === variable);
      if (demand && !byValue.has(demand.value)) byValue.set(demand.value, []);
      if (demand) byValue.get(demand.value)!.push(granted(each, demand));
      else remaining.push(each);
    }
    const arms = [...byValue].map(([value, group]): Arm => ({ value, code: () => tree(group, reader) }));
    statements.push(
      `(local.set $selector ${reader.variable(variable)}) ${selectArm(
        arms.sort((a, b) => a.value - b.value),
        reader,
      )}`,
    );
    cases = remaining;
  }
  for (const { others, code } of cases) {
    const tested = (): string => `(if ${reader.condition(allOf(others))} (then ${code()}))`;
    statements.push(reader.text.counted(others.length === 0 ? code : tested));
  }
  return reader.text.sequence(statements);
}

function granted({ demands, others, code }: Case, { variable, value }: Demand): Case {
  const isOpen = (demand?: Demand): boolean => demand?.variable !== variable || demand.value !== value;
  return { demands: demands.filter(isOpen), others: others.filter((each) => isOpen(demandOf(each))), code };
}

// Of two variables that are asked for equally often, the one with fewer values gives the more predictable jump.
function mostDemanded(cases: Case[]): number | undefined {
  const uses = new Map<number, { count: number; values: Set<number> }>();
  for (const { variable, value } of cases.flatMap(({ demands }) => demands)) {
    const { count, values } = uses.get(variable) ?? { count: 0, values: new Set<number>() };
    uses.set(variable, { count: count + 1, values: values.add(value) });
  }
  const [best] = [...uses].sort(([, one], [, other]) => other.count - one.count || one.values.size - other.values.size);
  return best && best[1].count > 1 ? best[0] : undefined;
}
