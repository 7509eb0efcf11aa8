// Conditions on one marking, kept up to date as it changes, at a cost that does not grow with the net.
import { type Expression, flatten } from "../../../base/expression.js";
import { type Inequality, inequalitiesOf } from "../linear-form.js";
import type { Marking } from "../net.js";
import { conjunctionOf } from "../ranges.js";

/** A gate's number, or the complement `~gate` for its negation. */
export type Signal = number;

/** Keeps every sum below 2^53, and so exact. */
const MOST_WEIGHT = 2 ** 21;
const NO_WIRE = -1;

/** A condition is not linear in the counts. */
export class NotLinear extends Error {}

/**
 * Each gate is on while a weighted sum of its inputs reaches a threshold. An input is a place, which counts its tokens, or
 * an earlier gate, which counts 1 while it is on. Places and gates are numbered together, the places first.
 */
export class Circuit {
  /** How many wires have carried a change. */
  work = 0;
  /** For a place its tokens; for a gate, by how much its sum exceeds the threshold. */
  private readonly levels: number[];
  /** The wires that leave a place or gate form a linked list. */
  private readonly firstWire: number[];
  private readonly nextWire: number[] = [];
  private readonly targets: number[] = [];
  private readonly weights: number[] = [];
  private readonly watchers: (((isOn: boolean) => void) | undefined)[];
  private readonly thresholds = new Map<number, Signal>();

  /** The gates that have turned and have yet to pass that on, as signals that have come on. */
  private readonly turned: Signal[] = [];

  /** `atoms` gives the signals of the atoms that are not about places. It is told if one stands under a negation. */
  constructor(
    private readonly initial: Marking,
    private readonly atoms: (atom: Expression, isNegated: boolean) => Signal | undefined,
  ) {
    this.levels = initial.slice();
    this.firstWire = initial.map(() => NO_WIRE);
    this.watchers = initial.map(() => undefined);
  }

  /** Throws NotLinear. All signals are made before the first `set`. */
  signalOf(condition: Expression, isNegated = false): Signal {
    if (condition.kind === "unary" && condition.operator === "!")
      return ~this.signalOf(condition.operands[0], !isNegated);
    if (condition.kind === "binary" && (condition.operator === "&&" || condition.operator === "||")) {
      const parts = flatten(condition, condition.operator).map((part) => this.signalOf(part, isNegated));
      return condition.operator === "&&" ? this.all(parts) : this.any(parts);
    }
    return this.atoms(condition, isNegated) ?? this.comparison(condition);
  }

  all(signals: Signal[]): Signal {
    return signals.length === 1 ? signals[0] : this.conjunction(signals);
  }

  any(signals: Signal[]): Signal {
    return ~this.all(signals.map((signal) => ~signal));
  }

  /** Tells `watcher` at once if the signal is on, and then of each change, even one that the same step takes back. */
  watch(signal: Signal, watcher: (isOn: boolean) => void): void {
    const gate = this.conjunction([signal]);
    this.watchers[gate] = watcher;
    if (this.isOn(gate)) watcher(true);
  }

  isOn(signal: Signal): boolean {
    return signal < 0 ? this.levels[~signal] < 0 : this.levels[signal] >= 0;
  }

  set(place: number, tokens: number): void {
    const change = tokens - this.levels[place];
    this.levels[place] = tokens;
    if (change !== 0) this.spread(place, change);
    for (let signal; (signal = this.turned.pop()) !== undefined;) {
      if (signal < 0) this.spread(~signal, -1);
      else this.spread(signal, 1);
    }
  }

  private spread(source: number, change: number): void {
    const { levels, nextWire, targets, weights } = this;
    for (let wire = this.firstWire[source]; wire !== NO_WIRE; wire = nextWire[wire]) {
      const gate = targets[wire];
      const wasOn = levels[gate] >= 0;
      const isOn = (levels[gate] += change * weights[wire]) >= 0;
      this.work++;
      if (isOn === wasOn) continue;
      this.watchers[gate]?.(isOn);
      this.turned.push(isOn ? gate : ~gate);
    }
  }

  private comparison(atom: Expression): Signal {
    const [range] = conjunctionOf(atom).ranges;
    if (range) {
      const { place, low, high } = range;
      const limits = low > 0 ? [this.atLeast(place, low)] : [];
      return this.all(high < Infinity ? [...limits, ~this.atLeast(place, Math.max(0, high + 1))] : limits);
    }
    const alternatives = inequalitiesOf(atom);
    if (!alternatives) throw new NotLinear();
    return this.any(alternatives.map((parts) => this.all(parts.map((part) => this.inequality(part)))));
  }

  atLeast(place: number, least: number): Signal {
    const key = least * this.initial.length + place;
    if (!this.thresholds.has(key)) this.thresholds.set(key, this.inequality({ weights: new Map([[place, 1]]), least }));
    return this.thresholds.get(key)!;
  }

  private inequality({ weights, least }: Inequality): Signal {
    const gate = this.addGate(least);
    let total = 0;
    for (const [place, weight] of weights) {
      if ((total += Math.abs(weight)) > MOST_WEIGHT) throw new NotLinear();
      this.connect(place, gate, weight, this.initial[place]);
    }
    return gate;
  }

  private conjunction(signals: Signal[]): Signal {
    const gate = this.addGate(signals.filter((signal) => signal >= 0).length);
    for (const signal of signals) {
      const source = signal < 0 ? ~signal : signal;
      this.connect(source, gate, signal < 0 ? -1 : 1, Number(this.isOn(source)));
    }
    return gate;
  }

  private addGate(threshold: number): number {
    this.firstWire.push(NO_WIRE);
    this.watchers.push(undefined);
    return this.levels.push(0 - threshold) - 1;
  }

  private connect(source: number, gate: number, weight: number, value: number): void {
    this.nextWire.push(this.firstWire[source]);
    this.weights.push(weight);
    this.firstWire[source] = this.targets.push(gate) - 1;
    this.levels[gate] += weight * value;
    this.work++;
  }
}
