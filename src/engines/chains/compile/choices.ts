// The code that finds a state's choices, takes one, or lists them all. A call costs as much as a whole simple step, so
// each of the three is one stretch of code without calls, unless the model is large.
//
// A list of enabled choices starts with its total weight (f64) and the address of its last entry (i32). Entries follow,
// each the running sum of the weights (f64) and the number of a choice within the list (i32). There is one list for the
// whole state, and one for each module's part in each synchronised action.
import { f64, i32 } from "../../../runtime/compile-expression.js";
import type { Chain, Command } from "../chain.js";
import { commandsByAction } from "../derived.js";
import { appendWeight, checkedWeight, CommandCode, UNIFORM } from "./commands.js";
import type { Program } from "./program.js";
import { selectArm } from "./select.js";

const ENTRY_BYTES = 16;
/** In the stream of branches, these weights end a module's part of a choice, and (less a command's number) a choice. */
const END_OF_PART = -1;
const END_OF_CHOICE = -2;

interface Choice {
  /** Statements that take it. They leave $changed other than 0 if the state changes. */
  fire(): string;
  /** Statements that append its branches to the stream. */
  list(): string;
}

interface List {
  address: number;
  choices: Choice[];
}

export class Choices {
  /** Statements that fill the state's list, and leave its weight in $total. */
  readonly survey: string;
  /** The most records that `listAll` appends. */
  streamRecords = 0;
  private readonly all: List;
  private readonly numbers: Map<Command, number>;
  /** Where synchronising commands build the next state. */
  private readonly next: number;

  /** Firing a command writes its number, counted over all modules, to `fired`. */
  constructor(
    private readonly program: Program,
    private readonly chain: Chain,
    private readonly fired: number,
  ) {
    this.numbers = new Map(chain.modules.flatMap(({ commands }) => commands).map((command, index) => [command, index]));
    this.next = program.workspace.allocate(program.layout.keyBytes);
    const actions = [...commandsByAction(chain).values()].map((groups) =>
      groups.map((group) => group.filter(isPossible)),
    );
    const alone = actions.filter((groups) => groups.length === 1).flat(2);
    const shared = actions.filter((groups) => groups.length > 1 && groups.every((group) => group.length > 0));
    this.all = this.newList(alone.length + shared.length);
    this.survey = `
      (local.set $last ${i32(this.all.address)}) (local.set $total ${f64(0)})
      ${program.guarded(alone.map((command) => ({ guard: command.guard, code: this.enterAlone(command) })))}
      ${program.text.sequence(shared.map((groups) => program.text.counted(() => this.enterShared(groups))))}
      ${closeList(this.all, "$last", "$total")}`;
  }

  /** Statements that take one of the surveyed choices, if there is any, and set $changed. */
  fireOne(): string {
    const isDeadlock = `(i32.eq ${lastOf(this.all)} ${i32(this.all.address)})`;
    return `(local.set $changed ${i32(0)})
      (if ${isDeadlock} (then (i32.store ${i32(this.fired)} ${i32(-1)})) (else ${fireFrom(this.all, this.program)}))`;
  }

  /** Statements that append the branches of all surveyed choices at $stream. */
  listAll(): string {
    return listEach(this.all, "$entry", this.program);
  }

  private newList(capacity: number): List {
    return { address: this.program.workspace.allocate((capacity + 1) * ENTRY_BYTES), choices: [] };
  }

  private mark(weight: number): string {
    return appendWeight(f64(weight), this.program);
  }

  private noteFired(command: Command): string {
    return `(i32.store ${i32(this.fired)} ${i32(this.numbers.get(command)!)})`;
  }

  private codeOf(command: Command): CommandCode {
    this.streamRecords += command.branches.length + 1;
    return new CommandCode(this.program, command, this.chain.kind);
  }

  private enterAlone(command: Command): () => string {
    const code = this.codeOf(command);
    const number = addChoice(this.all, {
      fire: () => `${this.noteFired(command)} ${code.fire(this.program.state)}`,
      list: () => `${code.list()} ${this.mark(END_OF_CHOICE - this.numbers.get(command)!)}`,
    });
    if (this.chain.kind === "dtmc") return () => enter("$last", "$total", f64(1), number);
    return () => (code.isFixed ? enter("$last", "$total", code.total(), number) : enterIfValid(code.total(), number));
  }

  // Rates are only judged once no module blocks the action, since they may be meaningless until then.
  private enterShared(groups: Command[][]): string {
    const words = new Set<number>();
    const lists = groups.map((group) => this.newList(group.length));
    const parts = lists.map((list, index) => {
      const pieces = groups[index].map((command) => {
        const code = this.codeOf(command);
        for (const word of code.words) words.add(word);
        const number = addChoice(list, { fire: () => code.fire(this.next), list: () => code.list() });
        return {
          guard: command.guard,
          code: () => enter("$part", "$sum", this.chain.kind === "dtmc" ? f64(1) : code.total(), number),
        };
      });
      return `
        (local.set $part ${i32(list.address)}) (local.set $sum ${f64(0)})
        ${this.program.guarded(pieces)}
        (br_if $blocked (i32.eq (local.get $part) ${i32(list.address)}))
        ${closeList(list, "$part", "$sum")}
        (local.set $product ${index === 0 ? "(local.get $sum)" : "(f64.mul (local.get $product) (local.get $sum))"})`;
    });
    const number = addChoice(this.all, this.synchronised(groups[0][0], lists, [...words]));
    const product = "(local.get $product)";
    const entry =
      this.chain.kind === "dtmc" ? enter("$last", "$total", product, number) : enterIfValid(product, number);
    return `(block $blocked ${parts.join("\n")} ${entry})`;
  }

  // Each module draws its command and branch apart, so their product is never built.
  private synchronised(first: Command, lists: List[], words: number[]): Choice {
    const { program, next } = this;
    const copy = (from: number, to: number): string =>
      words.map((word) => `(i32.store ${i32(to + word * 4)} ${program.word(word, from)})`).join(" ");
    const endOf = (part: number): number =>
      part < lists.length - 1 ? END_OF_PART : END_OF_CHOICE - this.numbers.get(first)!;
    return {
      fire: () =>
        `${this.noteFired(first)} ${copy(program.state, next)} ${lists.map((list) => fireFrom(list, program)).join("\n")} ${copy(next, program.state)}`,
      list: () =>
        lists.map((list, part) => `${listEach(list, "$partEntry", program)} ${this.mark(endOf(part))}`).join("\n"),
    };
  }
}

const isPossible = ({ guard }: Command): boolean => guard.kind !== "literal" || guard.value !== 0;
const addChoice = ({ choices }: List, choice: Choice): number => choices.push(choice) - 1;
const lastOf = ({ address }: List): string => `(i32.load ${i32(address + 8)})`;
const advance = (entry: string): string => `(local.tee ${entry} (i32.add (local.get ${entry}) ${i32(ENTRY_BYTES)}))`;

function enter(last: string, total: string, weight: string, number: number): string {
  return `(f64.store ${advance(last)} (local.tee ${total} (f64.add (local.get ${total}) ${weight})))
    (i32.store offset=8 (local.get ${last}) ${i32(number)})`;
}

// A choice of rate 0 is no choice.
function enterIfValid(weight: string, number: number): string {
  const entry = enter("$last", "$total", "(local.get $real)", number);
  return `${checkedWeight(weight)} (if (f64.gt (local.get $real) ${f64(0)}) (then ${entry}))`;
}

function closeList({ address }: List, last: string, total: string): string {
  return `(f64.store ${i32(address)} (local.get ${total})) (i32.store ${i32(address + 8)} (local.get ${last}))`;
}

function chosenBy(entry: string, { choices }: List, task: keyof Choice, program: Program): string {
  const arms = choices.map((choice, value) => ({ value, code: choice[task] }));
  return `(local.set $selector (i32.load offset=8 ${entry})) ${selectArm(arms, program)}`;
}

// A single entry needs no draw. A draw is below the total, so the search ends within the list.
function fireFrom(list: List, program: Program): string {
  const { address, choices } = list;
  if (choices.length === 1) return choices[0].fire();
  return `
    (if (i32.ne (local.tee $entry ${i32(address + ENTRY_BYTES)}) ${lastOf(list)}) (then
      (local.set $draw (f64.mul ${UNIFORM} (f64.load ${i32(address)})))
      (local.set $entry ${i32(address)})
      (loop $search (br_if $search (f64.le (f64.load ${advance("$entry")}) (local.get $draw))))))
    ${chosenBy("(local.get $entry)", list, "fire", program)}`;
}

function listEach(list: List, entry: string, program: Program): string {
  return `
    (local.set ${entry} ${i32(list.address)})
    (loop ${entry}Loop (if (i32.ne (local.get ${entry}) ${lastOf(list)}) (then
      ${chosenBy(advance(entry), list, "list", program)}
      (br ${entry}Loop))))`;
}
