// The code that finds a state's choices, takes one, or lists them all.
//
// A list of enabled choices starts with its total weight (f64) and the address of its last entry (i32). Entries follow,
// each the running sum of the weights (f64) and the number of a choice (i32). There is one list for the whole state, and
// one for each module's part in each synchronised action. The function table holds the kernel's `uniform` in slot 0,
// and then two slots for each choice: the function that fires it, and the one that lists its branches.
import { f64, i32 } from "../../../runtime/compile-expression.js";
import type { Chain, Command } from "../chain.js";
import { commandsByAction } from "../derived.js";
import { checkedWeight, CommandCode, UNIFORM } from "./commands.js";
import type { Program } from "./program.js";

const ENTRY_BYTES = 16;
/** In the stream of branches, these weights end a module's part of a choice, and (less a command's number) a choice. */
const END_OF_PART = -1;
const END_OF_CHOICE = -2;

/** The locals of a function that holds `Choices.survey`. */
export const SURVEY_LOCALS =
  "(local $last i32) (local $total f64) (local $part i32) (local $sum f64) (local $product f64)";

/** What a compiled chain is to be able to do. Code that is not needed is not generated. */
export interface Abilities {
  steps: boolean;
  lists: boolean;
}

export class Choices {
  /** Statements that fill the state's list, and leave its weight in $total. */
  readonly survey: string;
  /** The records that `listAll` may append. */
  streamRecords = 0;
  private readonly list: number;
  private readonly slots = ["$nothing"];
  private readonly numbers: Map<Command, number>;
  /** Where synchronising commands build the next state. */
  private readonly next: number;

  /** Firing a command writes its number, counted over all modules, to `fired`. */
  constructor(
    private readonly program: Program,
    private readonly chain: Chain,
    private readonly abilities: Abilities,
    private readonly fired: number,
  ) {
    this.numbers = new Map(chain.modules.flatMap(({ commands }) => commands).map((command, index) => [command, index]));
    this.next = program.workspace.allocate(program.layout.keyBytes);
    const actions = [...commandsByAction(chain).values()];
    const alone = actions
      .filter((groups) => groups.length === 1)
      .flat(2)
      .filter(isPossible);
    const shared = actions
      .filter((groups) => groups.length > 1)
      .map((groups) => groups.map((group) => group.filter(isPossible)));
    this.list = this.newList(alone.length + shared.length);
    this.survey = `
      (local.set $last ${i32(this.list)})
      ${program.guarded(alone.map((command) => ({ guard: command.guard, code: this.enterAlone(command) })))}
      ${shared
        .filter((groups) => groups.every((group) => group.length > 0))
        .map((groups) => this.enterShared(groups))
        .join("\n")}
      ${closeList(this.list, "$last", "$total")}`;
    this.defineSupport();
  }

  /** An i32 that is 1 if the state that was surveyed last has no choice. */
  get isDeadlock(): string {
    return `(i32.eq (i32.load ${i32(this.list + 8)}) ${i32(this.list)})`;
  }

  /** Takes one of the surveyed choices. It gives 0 if the state stays the same. It uses the locals $entry and $draw. */
  get fireOne(): string {
    return fireFrom(i32(this.list));
  }

  /** Appends the branches of all surveyed choices to the stream. */
  get listAll(): string {
    return `(call $listEach ${i32(this.list)})`;
  }

  private newList(capacity: number): number {
    return this.program.workspace.allocate((capacity + 1) * ENTRY_BYTES);
  }

  private addChoice(locals: string, fire: () => string, list: () => string): number {
    const { program, abilities, slots } = this;
    slots.push(abilities.steps ? program.define(`(result i32) ${locals}`, fire()) : "$nothing");
    slots.push(abilities.lists ? program.define(locals, list()) : "$nothing");
    return slots.length - 2;
  }

  private mark(weight: number): string {
    this.streamRecords++;
    return `(drop (call $append ${f64(weight)}))`;
  }

  private noteFired(command: Command): string {
    return `(i32.store ${i32(this.fired)} ${i32(this.numbers.get(command)!)})`;
  }

  private codeOf(command: Command): CommandCode {
    this.streamRecords += command.branches.length;
    return new CommandCode(this.program, command, this.chain.kind);
  }

  private enterAlone(command: Command): string {
    const code = this.codeOf(command);
    const choice = this.addChoice(
      code.locals,
      () => `${this.noteFired(command)} ${code.fire(this.program.state)}`,
      () => `${code.list()} ${this.mark(END_OF_CHOICE - this.numbers.get(command)!)}`,
    );
    if (this.chain.kind === "dtmc") return enter("$last", "$total", f64(1), choice);
    return code.isFixed ? enter("$last", "$total", code.total, choice) : enterIfValid(code.total, choice);
  }

  // Rates are only judged once no module blocks the action, since they may be meaningless until then.
  private enterShared(groups: Command[][]): string {
    const words = new Set<number>();
    const lists = groups.map((group) => this.newList(group.length));
    const parts = groups.map((group, index) => {
      const pieces = group.map((command) => {
        const code = this.codeOf(command);
        for (const word of code.words) words.add(word);
        const choice = this.addChoice(
          code.locals,
          () => code.fire(this.next),
          () => code.list(),
        );
        return {
          guard: command.guard,
          code: enter("$part", "$sum", this.chain.kind === "dtmc" ? f64(1) : code.total, choice),
        };
      });
      return `
        (local.set $part ${i32(lists[index])}) (local.set $sum ${f64(0)})
        ${this.program.guarded(pieces)}
        (br_if $blocked (i32.eq (local.get $part) ${i32(lists[index])}))
        ${closeList(lists[index], "$part", "$sum")}
        (local.set $product ${index === 0 ? "(local.get $sum)" : "(f64.mul (local.get $product) (local.get $sum))"})`;
    });
    const copy = (from: number, to: number): string =>
      [...words].map((word) => `(i32.store ${i32(to + word * 4)} ${this.program.word(word, from)})`).join(" ");
    const [[first]] = groups;
    const endOf = (part: number): number =>
      part < lists.length - 1 ? END_OF_PART : END_OF_CHOICE - this.numbers.get(first)!;
    const choice = this.addChoice(
      "",
      () => `${this.noteFired(first)} ${copy(this.program.state, this.next)}
        ${i32(0)} ${lists.map((list) => `(call $fireOne ${i32(list)}) (i32.or)`).join(" ")}
        ${copy(this.next, this.program.state)}`,
      () => lists.map((list, part) => `(call $listEach ${i32(list)}) ${this.mark(endOf(part))}`).join("\n"),
    );
    const product = "(local.get $product)";
    const entry =
      this.chain.kind === "dtmc" ? enter("$last", "$total", product, choice) : enterIfValid(product, choice);
    return `(block $blocked ${parts.join("\n")} ${entry})`;
  }

  private defineSupport(): void {
    const { program, slots } = this;
    const { keyBytes } = program.layout;
    program.declare(`
      (type $draw (func (result f64))) (type $fire (func (result i32))) (type $list (func))
      (global $fault (mut i32) ${i32(0)}) (global $stream (mut i32) ${i32(0)})
      (table (export "functions") ${slots.length} funcref) (elem ${i32(0)} func ${slots.join(" ")})`);
    program.define("", "", "$nothing");
    program.define(
      "(param $list i32) (result i32) (local $entry i32) (local $draw f64)",
      fireFrom("(local.get $list)"),
      "$fireOne",
    );
    program.define(
      "(param $entry i32) (local $last i32)",
      `(local.set $last (i32.load offset=8 (local.get $entry)))
      (loop $entries (if (i32.ne (local.get $entry) (local.get $last)) (then
        (call_indirect (type $list) (i32.add (i32.load offset=8 ${advance("$entry")}) ${i32(1)}))
        (br $entries))))`,
      "$listEach",
    );
    const zeros = Array.from(
      { length: keyBytes / 8 },
      (_, word) => `(i64.store offset=${8 + word * 8} (local.get $record) (i64.const 0))`,
    );
    program.define(
      "(param $weight f64) (result i32) (local $record i32)",
      `(f64.store (local.tee $record (global.get $stream)) (local.get $weight)) ${zeros.join(" ")}
      (global.set $stream (i32.add (local.get $record) ${i32(8 + keyBytes)})) (local.get $record)`,
      "$append",
    );
  }
}

const isPossible = ({ guard }: Command): boolean => guard.kind !== "literal" || guard.value !== 0;

function advance(entry: string): string {
  return `(local.tee ${entry} (i32.add (local.get ${entry}) ${i32(ENTRY_BYTES)}))`;
}

function enter(last: string, total: string, weight: string, choice: number): string {
  return `(f64.store ${advance(last)} (local.tee ${total} (f64.add (local.get ${total}) ${weight})))
    (i32.store offset=8 (local.get ${last}) ${i32(choice)})`;
}

// A choice of rate 0 is no choice.
function enterIfValid(weight: string, choice: number): string {
  const entry = enter("$last", "$total", "(local.get $real)", choice);
  return `${checkedWeight(weight)} (if (f64.gt (local.get $real) ${f64(0)}) (then ${entry}))`;
}

function closeList(list: number, last: string, total: string): string {
  return `(f64.store ${i32(list)} (local.get ${total})) (i32.store ${i32(list + 8)} (local.get ${last}))`;
}

// A list of one entry needs no draw. A draw is below the total, so the search ends within the list.
function fireFrom(list: string): string {
  return `(block (result i32)
    (if (i32.ne (local.tee $entry (i32.add ${list} ${i32(ENTRY_BYTES)})) (i32.load offset=8 ${list})) (then
      (local.set $draw (f64.mul ${UNIFORM} (f64.load ${list})))
      (local.set $entry ${list})
      (loop $search (br_if $search (f64.le (f64.load ${advance("$entry")}) (local.get $draw))))))
    (call_indirect (type $fire) (i32.load offset=8 (local.get $entry))))`;
}
