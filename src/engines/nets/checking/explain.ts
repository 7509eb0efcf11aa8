// The common wording of faults, in the names that the designer gave.
import type { Finding } from "../../../base/report.js";
import { listed, quoted } from "../../../base/wording.js";
import type { Fault, NetModel, Task } from "../model.js";
import { type Element, inputsOf, type Marking, type Net, outputsOf, type Run } from "../net.js";
import { witnessOf } from "../replay.js";
import { type Cause, commonSplit, rivalOf, waitsIn, whyNothingCame } from "./causes.js";

/** How many waiting joins one finding names. */
const MOST_WAITS = 2;
/** Blame is not worked out for longer runs. */
const LONGEST_RUN_WITH_CAUSE = 200_000;

type RunFault = Exclude<Fault, { kind: "dead-tasks" }>;

export function explain(model: NetModel, fault: Fault): Finding[] {
  const own = model.explain?.(fault);
  if (own) return own;
  const account = new Account(model);
  if (fault.kind === "dead-tasks") return [account.deadTasks(fault.tasks)];
  return [{ ...account.runFault(fault), witness: witnessOf(model.net, fault.run, fault.loopFrom) }];
}

/** Collects the sentences of one finding, and the elements that they name. */
class Account {
  private readonly net: Net;
  private readonly tasks: Map<string, Task>;
  private readonly sentences: string[] = [];
  private readonly blamed: Element[] = [];
  private readonly mentioned: Element[] = [];

  constructor(private readonly model: NetModel) {
    this.net = model.net;
    this.tasks = new Map(model.tasks.map((task) => [task.id, task]));
  }

  runFault(fault: RunFault): Finding {
    const { kind, run, marking, fatalStep } = fault;
    const occupied = [...marking.keys()].filter((place) => marking[place] > 0);
    if (kind === "deadlock") {
      this.say(
        occupied.length > 0
          ? `It gets stuck with ${this.tokens(occupied, marking)}.`
          : "It gets stuck with no token left.",
      );
      this.blame(run, this.waits(fault) ?? this.fatalCause(run, fatalStep));
    } else if (kind === "livelock") {
      this.say(`With ${this.tokens(occupied, marking)} it can still take steps, but can never complete.`);
      this.blame(run, this.fatalCause(run, fatalStep));
    } else if (kind === "unbounded") {
      this.say(`Tokens can pile up without limit on ${this.places(fault.growing ?? occupied)}.`);
    } else {
      this.surplus(fault, occupied);
    }
    return this.finding(kind);
  }

  deadTasks(dead: Task[]): Finding {
    const { transitions, initial } = this.net;
    const isDead = new Set(dead.flatMap(({ starts }) => starts));
    const deadIds = new Set(dead.map(({ id }) => id));
    const fed = new Set(transitions.filter(({ id, element = id }) => !deadIds.has(element)).flatMap(outputsOf));
    const isFed = (place: number): boolean => fed.has(place) || initial[place] > 0;
    // A join that live tasks feed is a cause; the tasks behind it are consequences.
    const joins = [...isDead].filter(
      (start) => inputsOf(transitions[start]).length > 1 && inputsOf(transitions[start]).every(isFed),
    );
    this.say(`${listed(dead.map(({ name }) => quoted(name)))} can never start.`);
    for (const join of joins
      .slice(0, MOST_WAITS)
      .filter(
        (start) => !transitions[start].orJoin && !transitions[start].guard && !transitions[start].inhibit?.length,
      )) {
      this.say(
        `${this.task(join, this.blamed)} needs ${this.places(inputsOf(transitions[join]))} at once, which never happens.`,
      );
    }
    this.mentioned.splice(0, Infinity);
    for (const task of dead) this.blamed.push(task);
    return this.finding("dead-task");
  }

  private waits({ run, marking, fatalStep }: RunFault): Cause | undefined {
    const waits = waitsIn(this.net, marking).slice(0, MOST_WAITS);
    for (const { transition, has, lacks } of waits) {
      const join = this.net.transitions[transition].orJoin ? "The OR-join " : "";
      this.say(
        `${join}${this.task(transition, this.blamed)} has ${this.places(has)} but waits for ${this.places(lacks)}.`,
      );
    }
    if (run.firings.length > LONGEST_RUN_WITH_CAUSE) return undefined;
    return waits.map((wait) => whyNothingCame(this.net, run, wait, fatalStep)).find(Boolean);
  }

  private surplus({ kind, run, marking }: RunFault, occupied: number[]): void {
    const { final } = this.model.completion ?? {};
    const crowded = occupied.filter(
      (place) => marking[place] > Math.max(1, kind === "unsafe" ? 1 : (final?.[place] ?? 1)),
    );
    const leftOver = kind === "unsafe" || !final ? [] : occupied.filter((place) => final[place] === 0);
    let pair = [crowded[0], crowded[0]];
    if (leftOver.length > 0) {
      this.say(`It reaches its end while work is left: ${this.tokens(leftOver, marking)}.`);
      pair = [final!.findIndex((tokens) => tokens > 0), leftOver[0]];
    } else {
      this.say(
        `${kind === "unsafe" ? "It can have" : "It ends more than once, with"} ${this.tokens(crowded, marking)}.`,
      );
    }
    if (pair[0] >= 0 && run.firings.length <= LONGEST_RUN_WITH_CAUSE)
      this.blame(run, commonSplit(this.net, run, pair[0], pair[1]));
  }

  private fatalCause(run: Run, step: number | undefined): Cause | undefined {
    if (step === undefined) return undefined;
    const { transition } = run.firings[step];
    return { kind: "choice", step, rival: rivalOf(this.net, transition) ?? transition };
  }

  private blame(run: Run, cause: Cause | undefined): void {
    if (!cause) return;
    const { transition, outputs } = run.firings[cause.step];
    const fired = this.net.transitions[transition];
    const name = this.task(transition, this.blamed);
    if (cause.kind === "cancellation") {
      this.say(`The cause: ${name} cancels ${this.places(cause.places)}.`);
    } else if (cause.kind === "split") {
      this.say(`The cause: ${name} starts branches that are not joined again.`);
    } else if (outputs || (cause.rival !== transition && this.taskOf(cause.rival) === this.taskOf(transition))) {
      this.say(`The cause: ${name} takes only the way to ${this.places(outputs ?? outputsOf(fired))}.`);
    } else if (cause.rival !== transition) {
      this.say(`The cause: ${name} runs instead of ${this.task(cause.rival, this.mentioned)}.`);
    } else {
      this.say(`It can no longer complete once ${name} has ${fired.minor ? "ended" : "started"}.`);
    }
  }

  private say(sentence: string): void {
    this.sentences.push(sentence);
  }

  private taskOf(transition: number): Element {
    const { id, element = id } = this.net.transitions[transition];
    return this.tasks.get(element) ?? this.net.transitions[transition];
  }

  private task(transition: number, list: Element[]): string {
    list.push(this.taskOf(transition));
    return quoted(this.taskOf(transition).name);
  }

  private place(place: number): string {
    this.mentioned.push(this.net.places[place]);
    return quoted(this.net.places[place].name);
  }

  private places(places: number[]): string {
    return listed(places.map((place) => this.place(place)));
  }

  private tokens(places: number[], marking: Marking): string {
    if (places.every((place) => marking[place] === 1))
      return `${places.length === 1 ? "a token" : "tokens"} on ${this.places(places)}`;
    return listed(
      places.map((place) => `${marking[place] === 1 ? "a token" : `${marking[place]} tokens`} on ${this.place(place)}`),
    );
  }

  private finding(code: string): Finding {
    const named = [...this.blamed, ...this.mentioned];
    const elements = [...new Set(named.map(({ id, element = id }) => element))];
    return {
      code,
      severity: "error",
      message: this.sentences.join(" "),
      elements,
      line: named[0]?.line,
      column: named[0]?.column,
    };
  }
}
