// Generates `examine`, which tells the kernel all that it needs to know of a state. See assembly/explore/net.ts.
import type { Passes } from "../../../base/budget.js";
import { allOf, binary, type Expression, int, not, variable } from "../../../base/expression.js";
import type { Problem } from "../../../base/report.js";
import {
  asBool,
  type Code,
  compileExpression,
  i32,
  i64,
  SCRATCH_LOCALS,
  type Scope,
} from "../../../runtime/compile-expression.js";
import type { Workspace } from "../../../runtime/workspace.js";
import { enabled, enabledTransition, enablingOf } from "../conditions.js";
import type { Net } from "../net.js";
import { conjunctionOf, type Range } from "../ranges.js";
import { roomFor } from "./firing.js";
import type { Kernel } from "./kernel.js";
import type { Layout } from "./layout.js";
import { type Lookup, type RangeTest, tabulate } from "./mask-tables.js";
import { bitsAt, placeScope, upTo, withWords } from "./state-code.js";

/** A chain of && or || inside a condition goes through the tables once it has this many ranges. */
const LEAST_RANGES_FOR_ROW = 4;
const TESTS_IN_A_PASS = 2000;

export const wordsFor = (bits: number): number => Math.max(1, Math.ceil(bits / 64));

export interface Examiner {
  text: string;
  /** The address of the masks: a bit for each transition, then from the next word on a bit for each condition. */
  masks: number;
  maskWords: number;
  /** The arguments of the kernel's `placeLookups`, if the look-ups are not part of the text. */
  listed?: Parameters<Kernel["placeLookups"]>;
  /** A rough count of the instructions that one call runs. */
  cost: number;
}

/** With `counting`, the function also keeps the globals mostInPlace and mostInMarking. */
export function* compileExaminer(
  net: Net,
  layout: Layout,
  conditions: Expression[],
  { workspace, errors, counting }: { workspace: Workspace; errors: Problem[]; counting: boolean },
): Passes<Examiner> {
  const transitionWords = wordsFor(net.transitions.length);
  const firstCondition = 64 * transitionWords;
  const maskWords = transitionWords + Math.ceil(conditions.length / 64);
  const firstRoom = 64 * maskWords;
  const rows = new Rows(firstRoom + 64 * transitionWords);
  net.transitions.forEach((transition, index) => {
    rows.define(index, enablingOf(transition));
    rows.define(firstRoom + index, roomFor(transition, layout));
  });
  yield;
  conditions.forEach((condition, index) => rows.define(firstCondition + index, condition));
  yield;
  const { lookups, halves, tests } = yield* tabulate(rows.ranges, layout);
  yield;
  const anyTransition = (test: (word: number) => string): string =>
    `(i64.ne ${joined("i64.or", upTo(transitionWords).map(test))} ${i64(0)})`;
  const scope = placeScope(layout, errors, (atom): Code => {
    const bit = enabledTransition(atom);
    return { type: "bool", text: bit === undefined ? `(i32.eqz ${anyTransition(mask)})` : isSet(bit) };
  });
  const allWords = upTo(wordsFor(rows.ranges.length));
  const masks = workspace.allocate(8 * allWords.length);
  // The masks come first, so that their address is the same for many nets, and so is the text.
  const tables = workspace.put(halves);
  const initial = allWords.map((word) => rows.definedIn(word));
  const listed = layout.data.isQuick ? listLookups(lookups, tables, masks, initial, workspace) : undefined;
  const rangeTests: string[] = [];
  for (const test of tests) if (rangeTests.push(testRange(test, scope)) % TESTS_IN_A_PASS === 0) yield;
  const body = [
    ...allWords.map(
      (word) => `(local.set $m${word} ${listed ? `(i64.load ${i32(masks + 8 * word)})` : i64(initial[word])})`,
    ),
    ...(listed ? [] : lookups.map((lookup) => lookUp(lookup, tables))),
    ...rangeTests,
    ...rows.leftovers.map(({ bit, condition }) => confirm(bit, condition, { ...scope, checksOverflow: true })),
    ...upTo(maskWords).map((word) => `(i64.store ${i32(masks + 8 * word)} ${mask(word)})`),
    counting ? countTokens(layout, scope) : "",
    anyTransition((word) => `(i64.and ${mask(word)} (i64.xor ${mask(maskWords + word)} ${i64(-1)}))`),
  ].join("\n");
  const text = `
    (global $mostInPlace (export "mostInPlace") (mut i32) ${i32(0)})
    (global $mostInMarking (export "mostInMarking") (mut i64) ${i64(0)})
    (func (export "examine") (param $state i32) (result i32)
      ${SCRATCH_LOCALS} ${allWords.map((word) => `(local $m${word} i64)`).join("")}
      ${withWords(body, "$state")})`;
  return {
    text,
    masks,
    maskWords,
    listed,
    cost: 6 * (lookups.length + tests.length + rows.leftovers.length + allWords.length),
  };
}

/** The meaning of each bit: ranges for the tables, and what is left for code to confirm. */
class Rows {
  readonly ranges: (Range[] | undefined)[];
  /** In the order of definition, so that a condition sees the final bits of the transitions. */
  readonly leftovers: { bit: number; condition: Expression }[] = [];

  constructor(reserved: number) {
    this.ranges = new Array<undefined>(reserved).fill(undefined);
  }

  define(bit: number, condition: Expression): void {
    const { ranges, rest } = conjunctionOf(condition);
    this.ranges[bit] = ranges;
    if (rest.length > 0) this.leftovers.push({ bit, condition: allOf(rest.map((part) => this.withRows(part))) });
  }

  definedIn(word: number): bigint {
    const half = (first: number): bigint =>
      BigInt(this.ranges.slice(first, first + 32).reduceRight((bits, row) => 2 * bits + Number(Boolean(row)), 0));
    return (half(64 * word + 32) << 32n) | half(64 * word);
  }

  // Long chains inside a condition get bits of their own, which it reads as it would a transition's.
  private withRows(condition: Expression): Expression {
    if (condition.kind === "unary" && condition.operator === "!") return not(this.withRows(condition.operands[0]));
    if (condition.kind !== "binary" || (condition.operator !== "&&" && condition.operator !== "||")) return condition;
    const { operator, operands } = condition;
    const negated = operator === "||";
    const { ranges, rest } = conjunctionOf(condition, negated);
    if (ranges.length < LEAST_RANGES_FOR_ROW)
      return binary(operator, this.withRows(operands[0]), this.withRows(operands[1]));
    const all = allOf([enabled(this.ranges.push(ranges) - 1), ...rest.map((part) => this.withRows(part))]);
    return negated ? not(all) : all;
  }
}

const mask = (word: number): string => `(local.get $m${word})`;
const keepOnly = (word: number, bits: string): string => `(local.set $m${word} (i64.and ${mask(word)} ${bits}))`;
const isSet = (bit: number): string =>
  `(i32.and (i32.wrap_i64 (i64.shr_u ${mask(bit >> 6)} ${i64(bit & 63)})) ${i32(1)})`;

// Postfix, so that the text does not nest however many operands there are.
function joined(instruction: string, [first, ...others]: string[]): string {
  return `(block (result i64) ${first} ${others.map((operand) => `${operand} ${instruction}`).join(" ")})`;
}

function lookUp(lookup: Lookup, tables: number): string {
  return keepOnly(
    lookup.maskWord,
    `(i64.load offset=${tables + 4 * lookup.table} (i32.shl ${bitsAt(lookup)} ${i32(3)}))`,
  );
}

function listLookups(
  lookups: Lookup[],
  tables: number,
  masks: number,
  initial: bigint[],
  workspace: Workspace,
): Examiner["listed"] {
  const list = new Uint32Array(5 * lookups.length);
  lookups.forEach(({ word, shift, bits, maskWord, table }, index) => {
    list.set([8 * word, shift, (1 << bits) - 1, tables + 4 * table, masks + 8 * maskWord], 5 * index);
  });
  const first = workspace.put(list);
  return [first, first + list.byteLength, masks, workspace.put(BigUint64Array.from(initial)), 8 * initial.length];
}

function testRange({ range: { place, low, high }, maskWord, refuted }: RangeTest, scope: Scope): string {
  const within = allOf([
    ...(low > 0 ? [binary(">", variable(place), int(low - 1))] : []),
    ...(high < Infinity ? [binary("<=", variable(place), int(high))] : []),
  ]);
  return keepOnly(maskWord, `(select ${i64(-1)} ${i64(~refuted)} ${compileExpression(within, scope).text})`);
}

function confirm(bit: number, condition: Expression, scope: Scope): string {
  const holds = asBool(compileExpression(condition, scope));
  return `(if ${isSet(bit)} (then ${keepOnly(bit >> 6, `(select ${i64(-1)} ${i64(~(1n << BigInt(bit & 63)))} ${holds})`)}))`;
}

// Places that never hold two tokens do not raise mostInPlace: the host learns of their one token from mostInMarking.
function countTokens(layout: Layout, scope: Scope): string {
  const singleBits = upTo(layout.words).map(() => 0n);
  const terms: string[] = [];
  const counts = layout.leftOut;
  let alwaysMarked = 0;
  for (const field of layout.fields) {
    if (field.firstCode === 0) alwaysMarked++;
    else if (field.bits === 1) singleBits[field.word] |= 1n << BigInt(field.shift);
    else if (field.firstCode === 1) terms.push(`(i64.extend_i32_u (i32.ne ${bitsAt(field)} ${i32(0)}))`);
    else counts.push(field.places[0]);
  }
  const raise = (global: string, type: string, local: string): string =>
    `(if (${type}.gt_u (local.get ${local}) (global.get ${global})) (then (global.set ${global} (local.get ${local}))))`;
  for (const place of counts) {
    const count = scope.compile(variable(place)).text;
    terms.push(
      `(local.set $left ${count}) ${raise("$mostInPlace", "i32", "$left")} (i64.extend_i32_u (local.get $left))`,
    );
  }
  singleBits.forEach((bits, word) => terms.push(`(i64.popcnt (i64.and (local.get $w${word}) ${i64(bits)}))`));
  return `(local.set $wide ${joined("i64.add", [i64(alwaysMarked), ...terms])}) ${raise("$mostInMarking", "i64", "$wide")}`;
}
