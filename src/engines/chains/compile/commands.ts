// The code of one command: weighing its branches, firing one of them, and listing them all.
import { f64, i32 } from "../../../runtime/compile-expression.js";
import type { Branch, Chain, Command, Update } from "../chain.js";
import { numberIn } from "../path-formula.js";
import { rangeOf } from "../ranges.js";
import { isAmount, type Program } from "./program.js";

/** How far from 1 rounding may take the probabilities of a command. More would hide a rare branch that is left out. */
const SUM_TOLERANCE = 1e-11;
export const UNIFORM = "(call_indirect (type $draw) (i32.const 0))";

/** A row of a branch table: the running sum of the weights, the weight, then two i32s for each word that is written. */
const ROW_HEAD_BYTES = 16;
const FEWEST_TABLE_BRANCHES = 2;

/** Raises the error in $fault if a weight is NaN, and leaves the weight in $real. */
export function checkedWeight(weight: string): string {
  return `(if (f64.ne (local.tee $real ${weight}) (local.get $real)) (then (call $fail (global.get $fault)) (unreachable)))`;
}

/** Completes the record at $stream, and moves on to the next. */
export function appendWeight(weight: string, { layout }: Program): string {
  return `(f64.store (local.get $stream) ${weight}) (local.set $stream (i32.add (local.get $stream) ${i32(8 + layout.keyBytes)}))`;
}

export class CommandCode {
  /** Whether the weights are the same in every state, and valid. */
  readonly isFixed: boolean;
  /** The words of the state that any branch writes. */
  readonly words: number[];
  private readonly branches: Branch[];
  private readonly weights: number[];
  /** NaN if the weights depend on the state. */
  private readonly sum: number;
  /** Where `total` leaves the weights that depend on the state, and then their sum. */
  private readonly weightSlots: number;
  /** Branches that only write constants are data, which keeps the code short and free of unpredictable jumps. */
  private readonly table?: { first: number; rowBytes: number };

  constructor(
    private readonly program: Program,
    private readonly command: Command,
    private readonly kind: Chain["kind"],
  ) {
    this.branches = command.branches.filter(({ weight }) => numberIn(weight) !== 0);
    this.weights = this.branches.map(({ weight }) => numberIn(weight));
    const sum = (this.sum = this.weights.reduce((left, right) => left + right, 0));
    const isValid = kind === "dtmc" ? Math.abs(sum - 1) <= SUM_TOLERANCE : sum > 0 && sum < Infinity;
    this.isFixed = isValid && this.weights.every((weight) => weight > 0);
    this.weightSlots = this.isFixed ? 0 : program.workspace.allocate((this.branches.length + 1) * 8);
    const updates = this.branches.flatMap((branch) => branch.updates);
    this.words = [...new Set(updates.map(({ variable }) => program.layout.fields[variable].word))];
    if (
      this.isFixed &&
      this.branches.length >= FEWEST_TABLE_BRANCHES &&
      updates.every((each) => this.isConstant(each))
    ) {
      this.table = this.tabulate(sum);
    }
  }

  /** The sum of the weights as an f64. It is NaN, with an error in $fault, if they are not valid. */
  total(): string {
    return this.isFixed ? f64(this.sum) : this.weighing();
  }

  /** Statements that draw a branch, write its updates to the key at `target`, and add the bits that flip to $changed. */
  fire(target: number): string {
    if (this.table) return `${this.drawRow()} ${this.write(target, (word, old) => this.wordFromRow(word, old))}`;
    const applied = this.branches.map(({ updates }) =>
      this.write(target, (word, old) => this.newWord(updates, word, old)),
    );
    const weigh = this.lateWeighing();
    if (applied.length <= 1) return `${weigh} ${applied.join("")}`;
    // The draw is below the total, so the last branch is only reached if it has weight.
    const tests = applied.slice(0, -1).map((code, index) => {
      const reached = `(local.tee $weighed (f64.add (local.get $weighed) ${this.weight(index)}))`;
      return `(if (f64.lt (local.get $draw) ${reached}) (then ${code} (br $drawn)))`;
    });
    return `${weigh} (local.set $draw (f64.mul ${this.isFixed ? f64(this.sum) : this.weight(applied.length)} ${UNIFORM}))
      (local.set $weighed ${f64(0)}) (block $drawn ${tests.join("\n")} ${applied.at(-1)})`;
  }

  /** Statements that append each branch at $stream, which is all zeros: its weight, and the bits of the state that it flips. */
  list(): string {
    const append = (weight: string, newWord: (word: number, old: string) => string | undefined): string => {
      const flips = this.words.map((word) => {
        const old = this.program.word(word);
        const value = newWord(word, old);
        return value ? `(i32.store offset=${8 + word * 4} (local.get $stream) (i32.xor ${old} ${value}))` : "";
      });
      return `${flips.join(" ")} ${appendWeight(weight, this.program)}`;
    };
    if (this.table) {
      const { first, rowBytes } = this.table;
      const more = `(i32.ne (local.tee $row (i32.add (local.get $row) ${i32(rowBytes)})) ${i32(first + rowBytes * this.branches.length)})`;
      const row = append("(f64.load offset=8 (local.get $row))", (word, old) => this.wordFromRow(word, old));
      return `(local.set $row ${i32(first)}) (loop $rows ${row} (br_if $rows ${more}))`;
    }
    const statements = this.branches.map(({ updates }, index) => {
      const code = append(this.weight(index), (word, old) => this.newWord(updates, word, old));
      return this.isFixed ? code : `(if (f64.gt ${this.weight(index)} ${f64(0)}) (then ${code}))`;
    });
    return `${this.lateWeighing()} ${this.program.text.sequence(statements)}`;
  }

  // The survey of a CTMC has weighed every enabled command already.
  private lateWeighing(): string {
    return this.isFixed || this.kind === "ctmc" ? "" : checkedWeight(this.total());
  }

  private weight(index: number): string {
    return this.isFixed ? f64(this.weights[index]) : `(f64.load ${i32(this.weightSlots + index * 8)})`;
  }

  private weighing(): string {
    const { program, kind, branches, command, sum } = this;
    const refuse = (message: string, at = command.at): string =>
      `(then (global.set $fault ${i32(program.error(message, at))}) (br $weighing ${f64(NaN)}))`;
    const statements = branches.map(({ weight }, index) => {
      const refusal = refuse(`a ${kind === "dtmc" ? "probability" : "rate"} is negative or not finite`, weight.at);
      return `(if (i32.eqz ${isAmount(program.real(weight))}) ${refusal})
        (f64.store ${i32(this.weightSlots + index * 8)} (local.get $real))
        (local.set $weighed (f64.add (local.get $weighed) (local.get $real)))`;
    });
    if (kind === "dtmc") {
      const told = Number.isNaN(sum) ? "do not add up to 1" : `add up to ${+sum.toPrecision(12)} and not 1`;
      const isOff = `(f64.gt (f64.abs (f64.sub (local.get $weighed) ${f64(1)})) ${f64(SUM_TOLERANCE)})`;
      statements.push(`(if ${isOff} ${refuse(`the probabilities of this command ${told}`)})`);
    }
    statements.push(`(f64.store ${i32(this.weightSlots + branches.length * 8)} (local.get $weighed))`);
    return `(block $weighing (result f64) (local.set $weighed ${f64(0)}) ${statements.join("\n")} (local.get $weighed))`;
  }

  // Every new word is computed before any is stored, since updates read the old state.
  private write(target: number, newWord: (word: number, old: string) => string | undefined): string {
    const computed = this.words.flatMap((word) => {
      const old = this.program.word(word, target);
      const value = newWord(word, old);
      return value ? [{ word, flips: `(i32.xor (local.tee $word${word} ${value}) ${old})` }] : [];
    });
    const changed = computed.map(({ flips }) => `${flips} (i32.or)`).join(" ");
    const stores = computed.map(({ word }) => `(i32.store ${i32(target + word * 4)} (local.get $word${word}))`);
    return `(local.get $changed) ${changed} (local.set $changed) ${stores.join(" ")}`;
  }

  private isConstant({ variable, value }: Update): boolean {
    const { low, high } = this.program.layout.fields[variable];
    return numberIn(value) >= low && numberIn(value) <= high;
  }

  // The bits of a word that updates leave alone, and those that their constants set.
  private constantPart(updates: Update[], word: number): { kept: number; bits: number } {
    const part = { kept: -1, bits: 0 };
    for (const update of updates) {
      const field = this.program.layout.fields[update.variable];
      if (field.word !== word) continue;
      part.kept &= ~(field.mask << field.shift);
      if (this.isConstant(update)) part.bits |= (numberIn(update.value) - field.low) << field.shift;
    }
    return part;
  }

  private newWord(all: Update[], word: number, old: string): string | undefined {
    const updates = all.filter(({ variable }) => this.program.layout.fields[variable].word === word);
    if (updates.length === 0) return undefined;
    const { kept, bits } = this.constantPart(updates, word);
    const computed = updates.filter((update) => !this.isConstant(update)).map((update) => this.fieldBits(update));
    return [...(bits ? [i32(bits)] : []), ...computed].reduce(
      (left, right) => `(i32.or ${left} ${right})`,
      `(i32.and ${old} ${i32(kept)})`,
    );
  }

  private fieldBits({ variable, value, at }: Update): string {
    const { fields } = this.program.layout;
    const { name, low, high, shift } = fields[variable];
    const { text } = this.program.value(value);
    let offset = low === 0 ? text : `(i32.sub ${text} ${i32(low)})`;
    const range = rangeOf(value, fields);
    if (range.low < low || range.high > high) {
      const failure = this.program.fail(`this update takes ${name} out of its range [${low}..${high}]`, at);
      const check = `(if (i32.gt_u (local.tee $left ${offset}) ${i32((high - low) | 0)}) (then ${failure}))`;
      offset = `(block (result i32) ${check} (local.get $left))`;
    }
    return `(i32.shl ${offset} ${i32(shift)})`;
  }

  private tabulate(sum: number): { first: number; rowBytes: number } {
    const rowBytes = ROW_HEAD_BYTES + this.words.length * 8;
    const rows = new DataView(new ArrayBuffer(rowBytes * this.branches.length));
    let running = 0;
    this.branches.forEach(({ updates }, index) => {
      const row = index * rowBytes;
      rows.setFloat64(row, (running += this.weights[index]) / sum, true);
      rows.setFloat64(row + 8, this.weights[index], true);
      this.words.forEach((word, place) => {
        const { kept, bits } = this.constantPart(updates, word);
        rows.setInt32(row + ROW_HEAD_BYTES + place * 8, kept, true);
        rows.setInt32(row + ROW_HEAD_BYTES + place * 8 + 4, bits, true);
      });
    });
    return { first: this.program.workspace.put(rows), rowBytes };
  }

  // Sets $row, by a binary search without jumps unless the branches are equally likely.
  private drawRow(): string {
    const { first, rowBytes } = this.table!;
    const { weights } = this;
    if (weights.every((weight) => weight === weights[0])) {
      const index = `(i32.trunc_sat_f64_s (f64.mul ${UNIFORM} ${f64(weights.length)}))`;
      return `(local.set $row (i32.add ${i32(first)} (i32.mul ${index} ${i32(rowBytes)})))`;
    }
    const steps = [`(local.set $draw ${UNIFORM}) (local.set $row ${i32(first)})`];
    for (let candidates = weights.length; candidates > 1; candidates -= candidates >> 1) {
      const skipped = (candidates >> 1) * rowBytes;
      const isPast = `(f64.ge (local.get $draw) (f64.load offset=${skipped - rowBytes} (local.get $row)))`;
      steps.push(`(local.set $row (i32.add (local.get $row) (i32.mul ${isPast} ${i32(skipped)})))`);
    }
    return steps.join("\n");
  }

  private wordFromRow(word: number, old: string): string {
    const offset = ROW_HEAD_BYTES + this.words.indexOf(word) * 8;
    const load = (at: number): string => `(i32.load offset=${at} (local.get $row))`;
    return `(i32.or (i32.and ${old} ${load(offset)}) ${load(offset + 4)})`;
  }
}
