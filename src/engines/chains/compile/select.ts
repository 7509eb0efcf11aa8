// Jumps to one of several pieces of code, by the value in the local $selector.
import { i32 } from "../../../runtime/compile-expression.js";
import type { Workspace } from "../../../runtime/workspace.js";
import { lengthOf, LONGEST_STRETCH, type ModuleText } from "./module-text.js";

export interface Arm<Code = () => string> {
  value: number;
  code: Code;
}

/** Where code and its tables go. */
export interface Target {
  text: ModuleText;
  workspace: Workspace;
}

/** Arms whose code differs only in its constants. */
interface Shape {
  /** That of the first arm. */
  code: string;
  values: number[];
  /** Those of all its arms, end to end. */
  constants: number[];
}

/** Up to this many values are compared one by one, and up to the next limit they share a jump table. */
const MOST_COMPARED = 3;
const WIDEST_JUMP_TABLE = 128;
/** A table by value may have this many entries for each arm. */
const MOST_ENTRIES_FOR_AN_ARM = 16;
const SELECTOR = "(local.get $selector)";
const CONSTANT = /\((i32|f64)\.const ([^)]+)\)/g;

/** Statements that run the arm whose value is in $selector, if there is one. The arms are sorted, and do not branch out. */
export function selectArm(arms: Arm[], target: Target): string {
  const { text } = target;
  if (arms.length <= WIDEST_JUMP_TABLE) {
    return jump(
      arms.map(({ value, code }) => ({ value, code: text.counted(code) })),
      text,
    );
  }
  if (spanOf(arms) <= MOST_ENTRIES_FOR_AN_ARM * arms.length) return byShape(arms, target);
  return halved(arms, (half) => text.outlined(selectArm(half, target)));
}

const spanOf = (arms: Arm<unknown>[]): number => arms.at(-1)!.value - arms[0].value + 1;

function halved<Code>(arms: Arm<Code>[], select: (half: Arm<Code>[]) => string): string {
  const half = arms.length >> 1;
  const isLow = `(i32.lt_s ${SELECTOR} ${i32(arms[half].value)})`;
  return `(if ${isLow} (then ${select(arms.slice(0, half))}) (else ${select(arms.slice(half))}))`;
}

function jump(arms: Arm<string>[], text: ModuleText): string {
  if (arms.length > 1 && lengthOf(arms.map(({ code }) => code)) > LONGEST_STRETCH) {
    return halved(arms, (half) => text.outlined(jump(half, text)));
  }
  if (arms.length <= MOST_COMPARED) {
    return arms.reduceRight(
      (otherwise, { value, code }) => `(if (i32.eq ${SELECTOR} ${i32(value)}) (then ${code}) (else ${otherwise}))`,
      "",
    );
  }
  if (spanOf(arms) > WIDEST_JUMP_TABLE) return halved(arms, (half) => jump(half, text));
  const first = arms[0].value;
  const depths = new Array<number>(spanOf(arms) + 1).fill(arms.length);
  arms.forEach(({ value }, depth) => (depths[value - first] = depth));
  const table = `(br_table ${depths.join(" ")} (i32.sub ${SELECTOR} ${i32(first)}))`;
  return `(block ${arms.reduce((inner, { code }, depth) => `(block ${inner}) ${code} (br ${arms.length - depth - 1})`, table)})`;
}

// Generated models repeat a few forms of command with other numbers. Each form gets its code once, and reads the numbers
// from the arm's record. An index has two i32s for each value: the number of its shape from 1 on, or 0 if it has no arm,
// and the address of its record.
function byShape(arms: Arm[], { text, workspace }: Target): string {
  const first = arms[0].value;
  const index = new Int32Array(2 * spanOf(arms));
  const current = i32(workspace.allocate(4));
  const shapes = shapesOf(arms, text).map((shape, number): Arm<string> => {
    const { code, records, recordBytes } = withRecords(shape, `(i32.load ${current})`);
    const address = workspace.put(records);
    shape.values.forEach((value, place) => index.set([number + 1, address + place * recordBytes], 2 * (value - first)));
    return { value: number + 1, code };
  });
  const address = workspace.put(index);
  const entry = (offset: number): string => `(i32.load offset=${address + offset} (i32.shl ${SELECTOR} ${i32(3)}))`;
  return `(if (i32.lt_u (local.tee $selector (i32.sub ${SELECTOR} ${i32(first)})) ${i32(spanOf(arms))}) (then
    (i32.store ${current} ${entry(4)}) (local.set $selector ${entry(0)}) ${jump(shapes, text)}))`;
}

function shapesOf(arms: Arm[], text: ModuleText): Shape[] {
  const shapes = new Map<string, Shape>();
  for (const arm of arms) {
    const code = text.draft(arm.code);
    const constants: number[] = [];
    const form = code.replace(CONSTANT, (_, type: string, spelt: string) => {
      constants.push(Number(spelt.endsWith("inf") ? `${spelt.slice(0, -3)}Infinity` : spelt));
      return type;
    });
    if (!shapes.has(form)) {
      text.count(code.length);
      shapes.set(form, { code, values: [], constants: [] });
    }
    const shape = shapes.get(form)!;
    shape.values.push(arm.value);
    for (const constant of constants) shape.constants.push(constant);
  }
  return [...shapes.values()];
}

// A record has 8 bytes for each constant in which the arms differ.
function withRecords(
  { code, values, constants }: Shape,
  record: string,
): { code: string; records: DataView; recordBytes: number } {
  const count = constants.length / values.length;
  const differs = new Array<boolean>(count).fill(false);
  constants.forEach((constant, index) => (differs[index % count] ||= !Object.is(constant, constants[index % count])));
  const recordBytes = 8 * differs.filter(Boolean).length;
  const records = new DataView(new ArrayBuffer(recordBytes * values.length));
  let [place, offset] = [-1, -8];
  const shared = code.replace(CONSTANT, (constant, type: string) => {
    if (!differs[++place]) return constant;
    offset += 8;
    const store = type === "i32" ? "setInt32" : "setFloat64";
    values.forEach((_, arm) => records[store](arm * recordBytes + offset, constants[arm * count + place], true));
    return `(${type}.load offset=${offset} ${record})`;
  });
  return { code: shared, records, recordBytes };
}
