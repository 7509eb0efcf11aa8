import type { Firing, Transition } from "../net.js";

/**
 * Which of the enabled transitions a run tends to: any; the last to be enabled, so that one process runs ahead; one that
 * has seldom fired; or the same few throughout, so that tokens pile up.
 */
export const STYLES = ["any", "newest", "rarest", "favourite"] as const;
type Style = (typeof STYLES)[number];

const CANDIDATES = 6;
/** In the style "newest", one step in so many is any. */
const STEPS_PER_DETOUR = 16;

/** Keeps the enabled transitions, and draws among them. Its seed is fixed, so a check repeats exactly. */
export class Chooser {
  private readonly enabled: number[] = [];
  /** By transition: where it stands in `enabled`, how often it has fired, and its firing unless it is an OR-split. */
  private readonly positions: Int32Array;
  private readonly fired: Float64Array;
  private readonly firings: Firing[];
  private style: Style = "any";
  private runs = 0;
  private draws = 0;

  constructor(private readonly transitions: Transition[]) {
    this.positions = new Int32Array(transitions.length);
    this.fired = new Float64Array(transitions.length);
    this.firings = transitions.map((_, transition) => ({ transition }));
  }

  /** Is told of changes only. */
  setEnabled(transition: number, isEnabled: boolean): void {
    const { enabled, positions } = this;
    if (isEnabled) return void (positions[transition] = enabled.push(transition) - 1);
    const last = enabled.pop()!;
    if (last !== transition) enabled[(positions[last] = positions[transition])] = last;
  }

  beginRun(style: Style): void {
    this.style = style;
    this.runs++;
  }

  next(): Firing | undefined {
    if (this.enabled.length === 0) return undefined;
    const transition = this.pick();
    this.fired[transition]++;
    const { orSplit } = this.transitions[transition];
    if (!orSplit) return this.firings[transition];
    const sure = orSplit[this.below(orSplit.length)];
    return { transition, outputs: orSplit.filter((place) => place === sure || this.below(2) === 0) };
  }

  private pick(): number {
    const { enabled, style } = this;
    if (style === "newest" && this.below(STEPS_PER_DETOUR) > 0) return enabled[enabled.length - 1];
    let best = enabled[this.below(enabled.length)];
    for (let tried = 1; (style === "rarest" || style === "favourite") && tried < CANDIDATES; tried++) {
      const rival = enabled[this.below(enabled.length)];
      if (this.dislike(rival) < this.dislike(best)) best = rival;
    }
    return best;
  }

  private dislike(transition: number): number {
    return this.style === "rarest" ? this.fired[transition] : scrambled(transition + scrambled(this.runs));
  }

  private below(limit: number): number {
    return scrambled(this.draws++) % limit;
  }
}

// The finaliser of MurmurHash3, cut to 31 bits.
function scrambled(number: number): number {
  const once = Math.imul(number ^ (number >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 1;
}
