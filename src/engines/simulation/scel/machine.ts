// Runs a SCEL system under the scheduler of Casaluce, Tschaikowski and Vandin (ISoLA 2024): in each round the components
// take turns in a random order, and each takes one of its possible steps, all equally likely.
import { InputError } from "../../../base/errors.js";
import { DEADLOCK, type Event, type Simulator } from "../simulator.js";
import { compileValue, compileWhole } from "./expressions.js";
import { ProcessCompiler } from "./processes.js";
import { declarationScope, type Evaluate, type Scope } from "./scope.js";
import type { ScelSystem, Start } from "./system.js";
import { type Component, Declared, type Frame, type Offer, spelt, type Thread, type Value } from "./values.js";

const MOST_THREADS = 100_000;

export interface RandomSource {
  startStream(seed: number, stream: number): void;
  uniform(): number;
}

/** Its constructor throws InputError for a system that makes no sense. */
export class ScelMachine implements Simulator {
  private readonly frame: Frame;
  private readonly tupleNames = new Map<string, number>();
  private readonly observations = new Declared<Evaluate>("observation");
  private readonly starts: (() => void)[];

  private order: Component[] = [];
  private turn = 0;
  private roundHasMoved = true;

  // The possible steps of the component whose turn it is. The arrays are used again, and valid below `moves`.
  private moves = 0;
  private readonly offers: Offer[] = [];
  private readonly partners: (Component | undefined)[] = [];
  private readonly tuples: (Value[] | undefined)[] = [];
  private listing!: Offer;

  private latest?: { offer: Offer; values: Value[] };

  constructor(
    system: ScelSystem,
    private readonly random: RandomSource,
  ) {
    const nobody: Component = { id: "", tuples: [], published: [], threads: [], stuck: false };
    this.frame = {
      variables: [],
      self: nobody,
      that: nobody,
      components: [],
      byId: new Map(),
      fluents: [],
      work: 0,
      freshIds: 0,
      random: random.uniform,
    };
    const scope = this.globalScope(system);
    const compiler = new ProcessCompiler(system, scope, this.tupleNames);
    this.starts = system.starts.map((start) => this.compileStart(start, compiler, scope));
    for (const observation of system.observations) {
      this.observations.add(observation, compileValue(observation.value, { ...scope, senses: true }));
    }
  }

  reset(seed: number): void {
    this.random.startStream(seed, 0);
    Object.assign(this.frame, { components: [], byId: new Map(), freshIds: 0 });
    for (const start of this.starts) start();
    this.order = [];
    this.turn = 0;
    this.roundHasMoved = true;
  }

  step(): Event | string | false {
    if (this.turn === this.order.length) {
      if (!this.roundHasMoved) return this.order.length > 0 && DEADLOCK;
      this.startRound();
      if (this.order.length === 0) return false;
    }
    const { frame } = this;
    const component = (frame.self = this.order[this.turn++]);
    this.moves = frame.work = 0;
    this.listMoves(component.threads);
    component.stuck = this.moves === 0;
    if (component.stuck) return { activity: DEADLOCK, component: component.id, end: undefined };

    const move = this.moves === 1 ? 0 : Math.floor(frame.random() * this.moves);
    const offer = this.offers[move];
    frame.variables = offer.variables;
    this.latest = { offer, values: offer.prefix.perform(frame, this.partners[move]!, this.tuples[move]!) };
    if (component.threads.at(-1) === offer) component.threads.pop();
    else component.threads = without(component.threads, offer)!;
    const { threads } = component;
    offer.prefix.next(frame, threads);
    if (threads.length > MOST_THREADS) {
      throw new InputError(`a component may run at most ${MOST_THREADS} processes`, offer.prefix.at);
    }
    this.roundHasMoved = true;
    const last = threads.length === 0 && frame.components.every((each) => each.threads.length === 0);
    return { activity: offer.prefix.activity, component: component.id, end: last ? "completed" : undefined };
  }

  observe(name: string): number | boolean | undefined {
    const observation = this.observations.find(name);
    if (observation) return observation(this.frame) as number | boolean;
    if (name === "components") return this.frame.components.length;
    return name === "stuck" ? this.frame.components.filter(({ stuck }) => stuck).length : undefined;
  }

  explain(): string {
    const { self, components } = this.frame;
    if (this.turn === 0) return `components ${components.map(({ id }) => id).join(", ")}`;
    const knowledge = [...this.tupleNames].flatMap(([name, number]) =>
      name === "id" ? [] : self.tuples[number].map((tuple) => `${name}(${tuple.map(spelt).join(", ")})`),
    );
    const tell = ({ prefix }: Offer): string => `${prefix.text} (line ${prefix.at.line})`;
    const doing = self.stuck ? `waits at ${offersOf(self.threads).map(tell).join(" or ")}` : tell(this.latest!.offer);
    const values = self.stuck ? "" : this.latest!.values.map(spelt).join(", ");
    return `${doing}${values && ` with ${values}`}; knows ${knowledge.join(" ") || "nothing"}`;
  }

  private globalScope({ constants }: ScelSystem): Scope {
    const { tupleNames } = this;
    const values = new Map<string, Value>();
    const tupleName = (name: string): number => tupleNames.get(name) ?? tupleNames.set(name, tupleNames.size).size - 1;
    const scope: Scope = { variables: new Map(), slots: { count: 0 }, constants: values, tupleName };
    const declared = new Declared<Value>("constant");
    for (const each of constants)
      values.set(each.name, declared.add(each, compileValue(each.value, scope)(this.frame)!));
    return scope;
  }

  private compileStart({ id, count, type }: Start, compiler: ProcessCompiler, scope: Scope): () => void {
    const { frame } = this;
    const create = compiler.creation(type, { ...declarationScope(scope, ["index"]), draws: true });
    const copies = count ? compileWhole(count, scope)(frame) : 1;
    return () => {
      for (let index = 1; index <= copies; index++) {
        frame.work = 0;
        frame.variables = [index];
        create(frame, count ? `${id}-${index}` : id);
      }
    };
  }

  // A component whose processes have all ended takes no turn. Its knowledge stays within reach of the others.
  private startRound(): void {
    const order: Component[] = [];
    for (const component of this.frame.components) {
      if (component.threads.length === 0) continue;
      const place = Math.floor(this.frame.random() * order.push(component));
      order[order.length - 1] = order[place];
      order[place] = component;
    }
    this.order = order;
    this.turn = 0;
    this.roundHasMoved = false;
  }

  private listMoves(threads: Thread[]): void {
    for (const thread of threads) {
      if (thread.alternatives) {
        for (const alternative of thread.alternatives) this.listMoves(alternative);
      } else {
        this.listing = thread;
        this.frame.variables = thread.variables;
        thread.prefix.list(this.frame, this.addMove);
      }
    }
  }

  private readonly addMove = (partner?: Component, tuple?: Value[]): void => {
    this.offers[this.moves] = this.listing;
    this.partners[this.moves] = partner;
    this.tuples[this.moves++] = tuple;
  };
}

// The threads that go on once `offer` is taken, which resolves every choice around it; undefined if it is not there.
function without(threads: Thread[], offer: Offer): Thread[] | undefined {
  for (let index = 0; index < threads.length; index++) {
    const thread = threads[index];
    let rest: Thread[] | undefined = thread === offer ? [] : undefined;
    if (thread.alternatives) for (const alternative of thread.alternatives) rest ??= without(alternative, offer);
    if (!rest) continue;
    for (const other of threads) if (other !== thread) rest.push(other);
    return rest;
  }
  return undefined;
}

function offersOf(threads: Thread[]): Offer[] {
  return threads.flatMap((thread) => (thread.alternatives ? thread.alternatives.flatMap(offersOf) : [thread]));
}
