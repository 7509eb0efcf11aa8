import type { Passes } from "../../../base/budget.js";
import { LimitReached } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { roundsToMark, rulesOf } from "../coverability/rules.js";
import { inputsOf, type Marking, MOST_TOKENS, type Net, type Transition } from "../net.js";
import { boundsFrom, type Invariant, placeInvariants } from "../structure/invariants.js";
import { type Field, Layout, type Slot } from "./layout.js";

const WORD_BITS = 64;
const WIDEST_COUNT = 31;
const QUICK_COUNT_BITS = 4;
/** So that a shared field can index a table of 256 entries. */
const MOST_SHARING = 255;
/** A place is left out only if it is this cheap to work out. */
const MOST_TERMS = 24;
/** How many of a word's spare bits one uncertain count may get. */
const MOST_SPARE_BITS = 2;
const NO_SLOT = -1;

const bitsFor = (count: number): number => Math.max(1, 32 - Math.clz32(count));

/** The Layout of a short search. It asks no invariants, and gives each count room to spare. */
export function quickLayout(net: Net, sets: number[][]): Layout {
  const isShared = new Uint8Array(net.places.length);
  sets.forEach((set) => set.forEach((place) => (isShared[place] = 1)));
  const counts = [...net.places.keys()]
    .filter((place) => !isShared[place])
    .map((place): Slot => ({
      bits: Math.max(QUICK_COUNT_BITS, bitsFor(net.initial[place])),
      places: [place],
      mayOverflow: true,
    }));
  const fields = fieldsFor([...sharedSlots(net, sets), ...counts]);
  return new Layout({ places: net.places.length, isQuick: true, fields, leftOut: [] });
}

/** Chooses the Layout of a long search, and a wider one whenever a place outgrows it. */
export class Packing {
  /** The bits for each place that holds a count. */
  private readonly widths = new Map<number, number>();
  private readonly bounds: number[];
  private widenings = 0;
  private layout?: Layout;

  /** `sets` are the net's exclusive sets. With `storesAll`, no place that can be marked is left out. */
  static *of(net: Net, sets: number[][], storesAll = false): Passes<Packing> {
    const isMarkable = roundsToMark(net, rulesOf(net)).map(Number.isFinite);
    yield;
    const shared = sharedSlots(
      net,
      sets.map((set) => set.filter((place) => isMarkable[place])),
    );
    const sharers = new Map(shared.flatMap(({ places }) => places.map((place) => [place, places.length])));
    yield;
    // Leaving out a count saves most, and a place that shares its field saves nothing.
    const worth = (place: number): number => 2 - Math.min(2, sharers.get(place) ?? 0);
    const invariants = placeInvariants(net, worth).filter(({ own }) => isMarkable[own]);
    const places = [...net.places.keys()];
    const counted = places.filter((place) => isMarkable[place] && !sharers.has(place));
    const unmarkable = places.filter((place) => !isMarkable[place]);
    return new Packing(net, shared, counted, unmarkable, invariants, storesAll);
  }

  private constructor(
    private readonly net: Net,
    private readonly shared: Slot[],
    counted: number[],
    private readonly unmarkable: number[],
    private readonly invariants: Invariant[],
    private readonly storesAll: boolean,
  ) {
    this.bounds = boundsFrom(invariants, net.places.length);
    // Tokens tend to move in the numbers in which they start.
    const usual = net.initial.reduce((most, tokens) => Math.max(most, tokens), 1);
    for (const place of counted) this.widths.set(place, bitsFor(Math.min(this.bounds[place], usual)));
  }

  /** The Layout for the present widths. */
  *currentLayout(): Passes<Layout> {
    return (this.layout ??= yield* this.plan());
  }

  /** Widens the fields that `markings` overflow. If that keeps happening, or happens late, the others widen too. */
  *widen(markings: Marking[], late: boolean): Passes {
    const layout = yield* this.currentLayout();
    const all = ++this.widenings > 3 || late;
    for (const [place, planned] of this.widths) {
      const bits = layout.homeOf(place)?.field.bits ?? planned;
      const most = markings.reduce((tokens, marking) => Math.max(tokens, marking[place]), 0);
      if (most > MOST_TOKENS) {
        throw new LimitReached("size", `${quoted(this.net.places[place].name)} gets more than ${MOST_TOKENS} tokens`);
      }
      const wanted = most >= 2 ** bits ? Math.max(bitsFor(most), 2 * bits) : all ? planned + 1 : planned;
      this.widths.set(place, Math.min(wanted, bitsFor(Math.min(this.bounds[place], MOST_TOKENS))));
    }
    this.layout = undefined;
  }

  private *plan(): Passes<Layout> {
    const counts = [...this.widths].map(([place, bits]): Slot => ({
      bits,
      places: [place],
      mayOverflow: this.bounds[place] >= 2 ** bits,
    }));
    const slots = inOrderOfUse([...this.shared, ...counts], this.net);
    const leftOut = this.storesAll ? [] : yield* this.worthLeavingOut(slots);
    const fields = fieldsFor(without(slots, leftOut), true);
    const zeros = this.unmarkable.map((own) => ({ own, weights: new Map([[own, 1]]), total: 0 }));
    return new Layout({ places: this.net.places.length, isQuick: false, fields, leftOut: [...zeros, ...leftOut] });
  }

  // Working a place out costs time in every state, so only as many are left out as it takes to save whole words.
  private *worthLeavingOut(slots: Slot[]): Passes<Invariant[]> {
    const bitsOf = new Map(
      slots.filter(({ places }) => places.length === 1).map(({ places, bits }) => [places[0], bits]),
    );
    const fitsArithmetic = ({ weights, total }: Invariant): boolean =>
      [...weights].reduce(
        (sum, [place, weight]) => sum + Math.abs(weight) * 2 ** ((bitsOf.get(place) ?? 1) + MOST_SPARE_BITS),
        Math.abs(total),
      ) <= MOST_TOKENS;
    const saving = ({ own, weights }: Invariant): number => bitsOf.get(own)! / weights.size;
    const candidates = this.invariants
      .filter(({ own, weights }) => bitsOf.has(own) && weights.get(own) === 1 && weights.size <= MOST_TERMS)
      .filter(fitsArithmetic)
      .sort((a, b) => saving(b) - saving(a));
    const wordsWithout = (count: number): number =>
      fieldsFor(without(slots, candidates.slice(0, count))).reduce((most, { word }) => Math.max(most, word), 0);
    const fewestWords = wordsWithout(candidates.length);
    let [enough, tooFew] = [candidates.length, -1];
    while (enough - tooFew > 1) {
      yield;
      const middle = (enough + tooFew) >> 1;
      if (wordsWithout(middle) <= fewestWords) enough = middle;
      else tooFew = middle;
    }
    return candidates.slice(0, enough);
  }
}

function without(slots: Slot[], leftOut: Invariant[]): Slot[] {
  const owned = new Set(leftOut.map(({ own }) => own));
  return slots.filter(({ places }) => !owned.has(places[0]));
}

// N places that exclude each other need only log N bits.
function sharedSlots(net: Net, sets: number[][]): Slot[] {
  const slotOf = new Int32Array(net.places.length).fill(NO_SLOT);
  const groups: number[][] = [];
  for (const set of sets.toSorted((a, b) => b.length - a.length)) {
    const free = set.filter((place) => slotOf[place] === NO_SLOT);
    for (let start = 0; start < free.length; start += MOST_SHARING) {
      const places = free.slice(start, start + MOST_SHARING);
      places.forEach((place) => (slotOf[place] = groups.length));
      groups.push(places);
    }
  }
  // A slot can do without a code for "none" only if its token never leaves it.
  const varying = new Set<number>();
  net.transitions.forEach((transition) => addVaryingSlots(transition, slotOf, varying));
  return groups.map((places, slot) => {
    const isFull = places.length > 1 && !varying.has(slot) && places.some((place) => net.initial[place] > 0);
    const firstCode = isFull ? 0 : 1;
    return { bits: bitsFor(places.length - 1 + firstCode), places, firstCode, mayOverflow: false };
  });
}

function addVaryingSlots({ consume, produce, reset, orJoin }: Transition, slotOf: Int32Array, into: Set<number>): void {
  const changes = new Map<number, number>();
  for (const { place, weight } of consume) changes.set(slotOf[place], (changes.get(slotOf[place]) ?? 0) - weight);
  for (const { place, weight } of produce) changes.set(slotOf[place], (changes.get(slotOf[place]) ?? 0) + weight);
  changes.forEach((change, slot) => change !== 0 && into.add(slot));
  reset?.forEach((place) => into.add(slotOf[place]));
  orJoin?.forEach((place) => into.add(slotOf[place]));
}

// Fields that lie together then concern transitions that lie together, which keeps the look-ups of `examine` few.
function inOrderOfUse(slots: Slot[], { places, transitions }: Net): Slot[] {
  const firstUser = new Array<number>(places.length).fill(transitions.length);
  transitions.forEach((transition, index) => {
    for (const place of inputsOf(transition)) firstUser[place] = Math.min(firstUser[place], index);
  });
  const keyed = slots.map((slot) => ({ slot, key: Math.min(...slot.places.map((place) => firstUser[place])) }));
  return keyed.sort((a, b) => a.key - b.key).map(({ slot }) => slot);
}

// Puts each slot into the first of the last few words that has room for it.
function fieldsFor(slots: Slot[], usesSpareBits = false): Field[] {
  const words: { used: number; slots: Slot[] }[] = [];
  for (const slot of slots) {
    const word =
      words.slice(-4).find(({ used }) => used + slot.bits <= WORD_BITS) ??
      words[words.push({ used: 0, slots: [] }) - 1];
    word.used += slot.bits;
    word.slots.push(slot);
  }
  return words.flatMap(({ used, slots: inWord }, word) => {
    const uncertain = inWord.filter(({ mayOverflow }) => mayOverflow).length;
    const extra = usesSpareBits
      ? Math.min(MOST_SPARE_BITS, Math.floor((WORD_BITS - used) / Math.max(1, uncertain)))
      : 0;
    let end = 0;
    return inWord.map(({ bits: least, places, firstCode, mayOverflow }) => {
      const bits = mayOverflow ? Math.min(WIDEST_COUNT, least + extra) : least;
      return { bits, places, firstCode, mayOverflow, word, shift: (end += bits) - bits };
    });
  });
}
