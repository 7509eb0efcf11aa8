// The clocks, variables and channels of a specification, as variables of a network.
import { InputError } from "../../base/errors.js";
import { binary, type Expression, int, rewrite, variable } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import { addClock, addCounter, assign, hasValue, type Network, type Statement } from "../../engines/timed/network.js";
import { type CData, NOTHING } from "./cdata.js";
import { termKey } from "./configurations.js";
import type { Specification } from "./syntax.js";

/** A queue: its length, and a slot for each message if their values matter. */
export interface Channel {
  length: number;
  slots: number[];
  values: Expression[];
  /** The age of its message, if a step waits for that. */
  clock?: number;
}

export class Data {
  /** The variable for each name. That of a channel is its length. */
  readonly names = new Map<string, number>();
  readonly channels = new Map<string, Channel>();
  private readonly words = new Map<string, number>();
  private clocks?: number;

  constructor(
    readonly network: Network,
    { declarations }: Specification,
    cdata: CData,
    private readonly capacity: number,
  ) {
    const moves = cdata.automata.flatMap(({ transitions }) => transitions.map(({ move }) => move));
    for (const declaration of declarations) {
      if (declaration.kind === "clock") this.names.set(declaration.name, addClock(network, declaration.name));
    }
    for (const [name, values] of cdata.variables) this.addVariable(name, values);
    const read = new Set(
      moves.flatMap(({ parts }) =>
        parts.flatMap(({ kind, name, value }) => (kind === "receive" && value ? [name] : [])),
      ),
    );
    const initial = new Map(declarations.flatMap((each) => ("initial" in each ? [[each.name, each.initial]] : [])));
    const most = moves.reduce((longest, { parts }) => Math.max(longest, parts.length), 1);
    for (const [name, values] of cdata.buffered)
      this.addChannel(name, read.has(name) ? values : [], initial.get(name) ?? 0, most);
  }

  /** A condition or term over the network's variables. `local` gives the clocks of an automaton. */
  lower(expression: Expression, local?: (name: string) => number): Expression {
    return rewrite(expression, (node) => {
      if (node.kind === "label") return int(this.wordNumber(node.name));
      if (node.kind === "quantifier") throw new InputError("a condition cannot hold a quantifier", node.at);
      if (node.kind !== "name") return undefined;
      return { ...variable(this.names.get(node.name) ?? local!(node.name)), at: node.at };
    });
  }

  /** Adds a clock that has no name in the text, and names it by its number. */
  addOwnClock(): number {
    this.clocks ??= this.network.variables.filter(({ kind }) => kind === "clock").length;
    return addClock(this.network, `x${this.clocks++}`);
  }

  isWord(word: string): boolean {
    return this.words.has(word);
  }

  send({ length, slots, values, clock }: Channel, value: Expression = NOTHING): Statement[] {
    const number = int(values.findIndex((each) => termKey(each) === termKey(value)));
    return [
      ...slots.map((slot, position) =>
        assign(slot, { kind: "conditional", operands: [hasValue(length, position), number, variable(slot)] }),
      ),
      assign(length, binary("+", variable(length), int(1))),
      ...(clock === undefined ? [] : [assign(clock, int(0))]),
    ];
  }

  receive({ length, slots }: Channel): Statement[] {
    const shifts = slots.map((slot, position) =>
      assign(slot, position + 1 < slots.length ? variable(slots[position + 1]) : int(0)),
    );
    return [...shifts, assign(length, binary("-", variable(length), int(1)))];
  }

  /** The condition that the oldest message is this term. */
  holdsFirst({ slots, values }: Channel, value: Expression): Expression[] {
    return slots.length > 0
      ? [
          hasValue(
            slots[0],
            values.findIndex((each) => termKey(each) === termKey(value)),
          ),
        ]
      : [];
  }

  // Words count down from -1000, so that none equals a number of the text.
  private wordNumber(word: string): number {
    if (!this.words.has(word)) this.words.set(word, -1000 - this.words.size);
    return this.words.get(word)!;
  }

  private addVariable(name: string, terms: Expression[]): void {
    const initial = terms.map((term) =>
      term.kind === "literal" ? term.value : this.wordNumber((term as { name: string }).name),
    );
    if (initial.some((value) => (value | 0) !== value))
      throw new InputError(`${quoted(name)} can hold only whole numbers`, terms[0].at);
    const held = { name, kind: "state" as const, least: Math.min(...initial), most: Math.max(...initial), initial };
    this.names.set(name, this.network.variables.push(held) - 1);
  }

  // The state after the step that overfills a channel must still fit.
  private addChannel(name: string, values: Expression[], initial: number, mostSent: number): void {
    const capacity = Math.max(this.capacity, initial);
    const length = addCounter(this.network, name, capacity + mostSent * capacity, [initial]);
    const slots = Array.from({ length: values.length > 1 ? capacity : 0 }, (_, position) =>
      addCounter(this.network, `${name}_${position + 1}`, values.length - 1),
    );
    this.names.set(name, length);
    this.channels.set(name, { length, slots, values });
  }
}
