// Runs a SCEL system under the scheduler of Casaluce, Tschaikowski and Vandin (ISoLA 2024): in each round the components
// take turns in a random order, and each takes one of its possible steps, all equally likely.
import { InputError } from "../../../base/errors.js";
import { DEADLOCK, type Event, type Simulator } from "../simulator.js";
import { compileValue, compileWhole } from "./expressions.js";
import { Moves, offersOf, survive } from "./moves.js";
import { ProcessCompiler } from "./processes.js";
import { declarationScope, type Evaluate, type Scope } from "./scope.js";
import type { ScelSystem, Start } from "./system.js";
import { type Component, Declared, type Frame, type Offer, spelt, toil, type Value } from "./values.js";

const MOST_THREADS = 100_000;

export interface Surroundings {
  startStream(seed: number, stream: number): void;
  uniform(): number;
  /** Throws LimitReached if time is up. */
  checkLimits: () => void;
}

/** Its constructor throws InputError for a system that makes no sense. */
export class ScelMachine implements Simulator {
  private frame: Frame;
  private readonly tupleNames = new Map<string, number>();
  private readonly observations = new Declared<Evaluate>("observation");
  private readonly starts: (() => void)[];

  private order: Component[] = [];
  private turn = 0;
  private roundHasMoved = true;

  private moves = new Moves();

  constructor(
    system: ScelSystem,
    private readonly surroundings: Surroundings,
  ) {
    this.frame = emptyFrame(surroundings);
    const scope = this.globalScope(system);
    const compiler = new ProcessCompiler(system, scope, this.tupleNames);
    this.starts = system.starts.map((start) => this.compileStart(start, compiler, scope));
    for (const observation of system.observations) {
      this.observations.add(observation, compileValue(observation.value, { ...scope, senses: true }));
    }
  }

  reset(seed: number): void {
    this.surroundings.startStream(seed, 0);
    // What every step writes to is made anew: writes to young objects cost the garbage collector far less.
    this.frame = emptyFrame(this.surroundings);
    this.moves = new Moves();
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
    const { frame, moves } = this;
    const component = (frame.self = this.order[this.turn++]);
    moves.count = frame.work = 0;
    moves.list(frame, component.threads);
    toil(frame, component.threads.length);
    component.stuck = moves.count === 0;
    if (component.stuck) return { activity: DEADLOCK, component: component.id, end: undefined };

    const offer = moves.take(frame);
    const newest = component.threads[component.threads.length - 1];
    if (newest === offer || (newest.parts && newest.exclusive && newest.parts.includes(offer))) component.threads.pop();
    else survive(offer, component.threads, false, (component.threads = []));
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
    const doing = self.stuck ? `waits at ${offersOf(self.threads).map(tell).join(" or ")}` : tell(this.moves.taken!);
    const values = self.stuck ? "" : this.moves.values.map(spelt).join(", ");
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
    const create = compiler.creation(type, { ...declarationScope(scope, ["index"]), draws: true });
    const copies = count ? compileWhole(count, scope)(this.frame) : 1;
    return () => {
      const { frame } = this;
      for (let index = 1; index <= copies; index++) {
        frame.work = 0;
        frame.variables = [index];
        create(frame, count ? `${id}-${index}` : id);
      }
    };
  }

  // A component whose processes have all ended takes no turn. Its knowledge stays within reach of the others.
  private startRound(): void {
    const order = this.frame.components.filter(({ threads }) => threads.length > 0);
    for (let last = order.length - 1; last > 0; last--) {
      const place = Math.floor(this.frame.random() * (last + 1));
      const component = order[place];
      order[place] = order[last];
      order[last] = component;
    }
    this.order = order;
    this.turn = 0;
    this.roundHasMoved = false;
  }
}

function emptyFrame({ uniform, checkLimits }: Surroundings): Frame {
  const nobody: Component = { id: "", tuples: [], attributes: [], published: [], threads: [], stuck: false };
  return {
    variables: [],
    self: nobody,
    that: nobody,
    components: [],
    byId: new Map(),
    fluents: [],
    work: 0,
    toil: 0,
    checkLimits,
    freshIds: 0,
    random: uniform,
  };
}
