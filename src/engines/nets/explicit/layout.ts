import { sumOf, binary, type Expression, int, variable } from "../../../base/expression.js";
import type { Marking } from "../net.js";
import type { Invariant } from "../structure/invariants.js";

/** What a run of bits in a packed state stands for. */
export interface Slot {
  bits: number;
  /** One place whose count the bits are, or several that exclude each other. */
  places: number[];
  /**
   * For places that exclude each other: the bits name the marked one, counting from this code. It is 1, and 0 then means
   * that none is marked, unless one always is.
   */
  firstCode?: 0 | 1;
  /** Whether the count is not known to fit, so that the explorer must watch it. */
  mayOverflow?: boolean;
}

export interface Field extends Slot {
  word: number;
  shift: number;
}

/** A place's field and, if it shares it, its code. */
export interface Home {
  field: Field;
  code: number | undefined;
}

/** One token on a place adds `value` to one word of the state. */
export interface Unit {
  word: number;
  value: bigint;
}

export interface LayoutData {
  places: number;
  /** Made for a short search, in which the time to prepare counts for more than the time and memory of each state. */
  isQuick: boolean;
  fields: Field[];
  /** An invariant for each place that has no field. */
  leftOut: Invariant[];
}

/** How markings are packed into 64-bit words. A state is linear in its marking, so firing adds a constant to it. */
export class Layout {
  readonly words: number;
  readonly fields: Field[];
  private readonly homes: (Home | undefined)[];
  private readonly determined: Map<number, Invariant>;

  constructor(readonly data: LayoutData) {
    const { fields, leftOut } = data;
    this.fields = fields;
    this.words = fields.reduce((words, { word }) => Math.max(words, word + 1), 1);
    this.determined = new Map(leftOut.map((invariant) => [invariant.own, invariant]));
    this.homes = new Array<undefined>(data.places).fill(undefined);
    for (const field of fields) {
      let code: number | undefined = field.firstCode;
      for (const place of field.places) this.homes[place] = { field, code: code === undefined ? undefined : code++ };
    }
  }

  /** Undefined for a place that is left out. */
  homeOf(place: number): Home | undefined {
    return this.homes[place];
  }

  get leftOut(): number[] {
    return [...this.determined.keys()];
  }

  /** The count of a place that is left out, over places that are not. */
  formulaOf(place: number): Expression {
    const { weights, total } = this.determined.get(place)!;
    const others = [...weights].filter(([other]) => other !== place);
    return binary("-", int(total), sumOf(others.map(([other, weight]) => binary("*", int(weight), variable(other)))));
  }

  /** The most tokens that a place may get before its field must widen. */
  capacityOf(place: number): number {
    const field = this.homes[place]?.field;
    return field?.mayOverflow ? 2 ** field.bits - 1 : Infinity;
  }

  unitOf(place: number): Unit {
    const home = this.homes[place];
    return home
      ? { word: home.field.word, value: BigInt(home.code ?? 1) << BigInt(home.field.shift) }
      : { word: 0, value: 0n };
  }

  /** Adds tokens, which may be negative, to a packed state. */
  add(state: BigUint64Array, tokens: Iterable<[place: number, count: number]>): void {
    for (const [place, count] of tokens) {
      if (count === 0) continue;
      const { word, value } = this.unitOf(place);
      state[word] += value * BigInt(count);
    }
  }

  unpack(state: BigUint64Array): Marking {
    const marking = new Array<number>(this.data.places).fill(0);
    for (const { word, shift, bits, places, firstCode } of this.fields) {
      const value = Number(BigInt.asUintN(bits, state[word] >> BigInt(shift)));
      if (firstCode === undefined) marking[places[0]] = value;
      else if (value >= firstCode) marking[places[value - firstCode]] = 1;
    }
    for (const { own, weights, total } of this.determined.values()) {
      marking[own] = [...weights].reduce((left, [place, weight]) => left - weight * marking[place], total);
    }
    return marking;
  }
}
