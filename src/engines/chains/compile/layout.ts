import type { Variable } from "../chain.js";

/** Where a variable lies in a packed state: `value - low` fills `mask << shift` in one 32-bit word. */
export interface Field extends Variable {
  word: number;
  shift: number;
  mask: number;
}

const WORD_BITS = 32;

/** How states are packed. A packed state is padded with zeros to whole 64-bit words, and is a key of the state store. */
export class Layout {
  readonly fields: Field[];
  readonly keyBytes: number;

  constructor(variables: Variable[]) {
    const bitsUsed = [0];
    this.fields = variables.map((variable) => {
      const bits = WORD_BITS - Math.clz32(variable.high - variable.low);
      let word = bitsUsed.findIndex((used) => used + bits <= WORD_BITS);
      if (word < 0) word = bitsUsed.push(0) - 1;
      const shift = bitsUsed[word] % WORD_BITS;
      bitsUsed[word] += bits;
      return { ...variable, word, shift, mask: (2 ** bits - 1) | 0 };
    });
    this.keyBytes = Math.ceil(bitsUsed.length / 2) * 8;
  }

  /** The keys of several states, end to end. */
  pack(states: { values: number[] }[]): Int32Array {
    const words = this.keyBytes / 4;
    const keys = new Int32Array(states.length * words);
    states.forEach(({ values }, state) => {
      this.fields.forEach(
        ({ word, shift, low }, index) => (keys[state * words + word] |= (values[index] - low) << shift),
      );
    });
    return keys;
  }

  /** A state's variables by name. */
  unpack(key: Int32Array): [string, number | boolean][] {
    return this.fields.map(({ name, type, word, shift, mask, low }) => {
      const value = (((key[word] >>> shift) & mask) + low) | 0;
      return [name, type === "bool" ? value === 1 : value];
    });
  }
}
