// What firing does to a packed state: the rules and the `adjust` function of assembly/explore/net.ts.
import { LimitReached } from "../../../base/errors.js";
import { allOf, binary, type Expression, int, variable } from "../../../base/expression.js";
import type { Problem } from "../../../base/report.js";
import { quoted } from "../../../base/wording.js";
import { compileExpression, i64, SCRATCH_LOCALS } from "../../../runtime/compile-expression.js";
import type { Workspace } from "../../../runtime/workspace.js";
import { marked } from "../conditions.js";
import { effectOf, MOST_TOKENS, type Net, outputsOf, type Transition } from "../net.js";
import type { Layout } from "./layout.js";
import { placeScope, upTo, withWords } from "./state-code.js";

const RULE_HEADER_BYTES = 16;
/** An OR-split with more outputs has too many subsets to go through. */
const WIDEST_OR_SPLIT = 24;

/** Writes the rules, and gives their address and the text of `adjust`. */
export function compileFiring(
  net: Net,
  layout: Layout,
  workspace: Workspace,
  errors: Problem[],
): { rules: number; text: string } {
  const ruleBytes = RULE_HEADER_BYTES + 8 * layout.words;
  const rules = workspace.allocate(ruleBytes * net.transitions.length);
  const adjustments: string[] = [];
  net.transitions.forEach((transition, index) => {
    const { orSplit, name } = transition;
    if (orSplit && orSplit.length > WIDEST_OR_SPLIT) {
      throw new LimitReached(
        "size",
        `the OR-split ${quoted(name)} has more than ${WIDEST_OR_SPLIT} branches, too many to go through`,
      );
    }
    const units = orSplit?.map((place) => layout.unitOf(place)).flatMap(({ word, value }) => [value, BigInt(8 * word)]);
    const outputs = units ? workspace.put(BigUint64Array.from(units)) : 0;
    const adjustment = varies(transition)
      ? adjustments.push(compileAdjustment(adjustments.length, varyingChanges(transition), layout, errors))
      : 0;
    const rule = rules + index * ruleBytes;
    workspace.view(Uint32Array, rule, 3).set([adjustment, 2 ** (orSplit?.length ?? 1) - 1, outputs]);
    layout.add(workspace.view(BigUint64Array, rule + RULE_HEADER_BYTES, layout.words), effectOf(transition));
  });
  const text = `
    (type $adjustment (func (param i32 i32)))
    ${adjustments.join("\n")}
    (table ${adjustments.length} funcref)
    (elem (i32.const 0) func ${upTo(adjustments.length)
      .map((number) => `$adjust${number}`)
      .join(" ")})
    (func (export "adjust") (param $number i32) (param $from i32) (param $to i32)
      (call_indirect (type $adjustment) (local.get $from) (local.get $to) (local.get $number)))`;
  return { rules, text };
}

/** The condition under which every successor by this transition fits the layout. */
export function roomFor(transition: Transition, layout: Layout): Expression {
  const limits: Expression[] = [];
  let effect: Map<number, number> | undefined;
  for (const place of outputsOf(transition)) {
    const capacity = layout.capacityOf(place);
    if (capacity === Infinity || fitsAfterReset(transition, place, capacity)) continue;
    const gain = ((effect ??= effectOf(transition)).get(place) ?? 0) + (transition.orSplit?.includes(place) ? 1 : 0);
    const varied = variedCount(transition, place);
    if (gain > 0 || varied)
      limits.push(binary("<=", varied ?? variable(place), int(Math.min(capacity - gain, MOST_TOKENS))));
  }
  return allOf(limits);
}

// What a place holds after a reset does not depend on the state.
function fitsAfterReset({ produce, reset, transfer }: Transition, place: number, capacity: number): boolean {
  if (!reset?.includes(place) || transfer?.some(({ to }) => to === place)) return false;
  return (produce.find((arc) => arc.place === place)?.weight ?? 0) < capacity;
}

// The count of a place with its varying changes, if it has any. It is a real number, which cannot wrap around.
function variedCount(transition: Transition, place: number): Expression | undefined {
  if (!varies(transition)) return undefined;
  const changes = varyingChanges(transition).filter((change) => change.place === place);
  if (changes.length === 0) return undefined;
  return changes.reduce((sum, { tokens }) => binary("+", sum, tokens), binary("/", variable(place), int(1)));
}

const varies = ({ orJoin, reset, transfer }: Transition): boolean =>
  Boolean(orJoin?.length || reset?.length || transfer?.length);

interface Change {
  place: number;
  tokens: Expression;
}

// What OR-joins, resets and transfers add to the constant effect.
function varyingChanges({ consume, orJoin = [], reset = [], transfer = [] }: Transition): Change[] {
  const taken = (place: number): Expression =>
    orJoin.includes(place) ? marked(place) : int(consume.find((arc) => arc.place === place)?.weight ?? 0);
  return [
    ...orJoin.map((place) => ({ place, tokens: binary("-", int(0), marked(place)) })),
    ...reset.map((place) => ({ place, tokens: binary("-", taken(place), variable(place)) })),
    ...transfer.map(({ from, to }) => ({ place: to, tokens: binary("-", variable(from), taken(from)) })),
  ];
}

function compileAdjustment(number: number, changes: Change[], layout: Layout, errors: Problem[]): string {
  const scope = placeScope(layout, errors);
  const body = changes.map(({ place, tokens }) => {
    const { word, value } = layout.unitOf(place);
    const address = `offset=${8 * word} (local.get $to)`;
    const added = `(i64.mul (i64.extend_i32_s ${compileExpression(tokens, scope).text}) ${i64(value)})`;
    return `(i64.store ${address} (i64.add (i64.load ${address}) ${added}))`;
  });
  return `(func $adjust${number} (type $adjustment) (param $from i32) (param $to i32)
    ${SCRATCH_LOCALS} ${withWords(body.join("\n"), "$from")})`;
}
