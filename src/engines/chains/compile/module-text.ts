// The text of a model's WebAssembly module. That of a large model is kept short, since assembling takes a second for a few
// megabytes, and is spread over functions, since V8 takes minutes and gigabytes to optimise a huge one.
import { InputError } from "../../../base/errors.js";
import { SCRATCH_LOCALS } from "../../../runtime/compile-expression.js";

const MOST_MEGABYTES = 20;
/** In characters. Below this, code stays in one piece, since a call costs as much as a simple step. */
export const LONGEST_STRETCH = 300_000;
const SHORTEST_OUTLINED = LONGEST_STRETCH / 8;

/** The f64 locals. All others are i32. */
const REALS = new Set(["$total", "$sum", "$product", "$draw", "$weighed"]);
/** The only locals that statements share with those around them. */
const CARRIED = ["$selector", "$last", "$total", "$part", "$sum", "$changed", "$stream"];

const typeOf = (local: string): string => (REALS.has(local) ? "f64" : "i32");

export class ModuleText {
  private readonly parts: string[] = [];
  private partsLength = 0;
  /** The length of the code that is made but in no function yet. It tells early that there will be too much. */
  private pendingLength = 0;

  get whole(): string {
    return this.parts.join("\n");
  }

  /** Adds a part of the module other than a function. */
  declare(text: string): void {
    this.parts.push(text);
    this.partsLength += text.length;
    this.count(-Math.min(text.length, this.pendingLength));
  }

  /** Adds a function and gives its name. `head` holds its export, parameters and results. Its locals are found here. */
  define(head: string, body: string): string {
    const name = `$function${this.parts.length}`;
    const locals = new Set<string>();
    for (const [, local] of body.matchAll(/local\.... (\$\w+)/g)) locals.add(local);
    for (const [declared] of `${head} ${SCRATCH_LOCALS}`.matchAll(/\$\w+/g)) locals.delete(declared);
    const declarations = Array.from(locals, (local) => `(local ${local} ${typeOf(local)})`);
    this.declare(`(func ${name} ${head} ${SCRATCH_LOCALS} ${declarations.join(" ")} ${body})`);
    return name;
  }

  /** Counts code that will be part of the module. */
  count(characters: number): void {
    if (this.partsLength + (this.pendingLength += characters) <= MOST_MEGABYTES * 2 ** 20) return;
    throw new InputError(`the model is too large: its code would take more than ${MOST_MEGABYTES} MB`);
  }

  /** Makes code that the caller may drop, and so has to count itself. */
  draft(make: () => string): string {
    const before = this.pendingLength;
    const code = make();
    this.pendingLength = before;
    return code;
  }

  /** Makes code, and counts all of it. */
  counted(make: () => string): string {
    const code = this.draft(make);
    this.count(code.length);
    return code;
  }

  /** Runs statements in order. They must not branch out. */
  sequence(statements: string[]): string {
    if (statements.length < 2 || lengthOf(statements) <= LONGEST_STRETCH) return statements.join("\n");
    const half = statements.length >> 1;
    return [statements.slice(0, half), statements.slice(half)]
      .map((part) => this.outlined(this.sequence(part)))
      .join(" ");
  }

  /** Moves long statements to a function of their own, and calls it. They must not branch out. */
  outlined(statements: string): string {
    if (statements.length < SHORTEST_OUTLINED) return statements;
    const carried = CARRIED.filter((local) => statements.includes(`${local})`) || statements.includes(`${local} `));
    const each = (spell: (local: string) => string, locals = carried): string => locals.map(spell).join(" ");
    const values = each((local) => `(local.get ${local})`);
    const head = `${each((local) => `(param ${local} ${typeOf(local)})`)} (result ${each(typeOf)})`;
    const name = this.define(head, `${statements} ${values}`);
    return `(call ${name} ${values}) ${each((local) => `(local.set ${local})`, carried.toReversed())}`;
  }
}

export const lengthOf = (codes: string[]): number => codes.reduce((sum, { length }) => sum + length, 0);
