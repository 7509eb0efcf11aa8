import { parse } from "#parsers/multiquatex";
import { InputError } from "../../base/errors.js";
import type { Location } from "../../base/report.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Estimand, Method, Path, QueryProgram } from "../../engines/simulation/query.js";
import { parseShallow } from "./parse-shallow.js";
import { type CheckObservation, type Definition, MOST_DEFINITIONS, Resolver, type WrittenPath } from "./resolve.js";

interface QueryFile {
  definitions: Definition[];
  queries: Query[];
}

interface Query {
  method: Method;
  means: { path: WrittenPath; text: string }[];
  sweep?: { name: string; from: number; step: number; to: number };
  at: Location;
}

const MOST_POINTS = 100_000;
/** A sweep by 0.1 must reach its end, and name its points as a person would. */
const SWEEP_DIGITS = 12;

/** Every query may use these, unless it has its own of the same name. */
const LIBRARY = `
  at(t, o) = if s.rval("steps") >= t then s.rval(o) else # at(t, o) fi;
  atTime(t, o) = heldAt(t, o, s.rval(o));
  heldAt(t, o, held) = if s.rval("time") > t then held else # heldAt(t, o, s.rval(o)) fi;
  within(t, o) = if s.rval(o) then 1 else if s.rval("steps") >= t then 0 else # within(t, o) fi fi;`;

/** Collects the queries of several texts into one program, so that they share their runs. */
export class QueryReader {
  readonly program: QueryProgram = { definitions: [], arity: 0 };
  private shared = definitionsOf(parseQueries(LIBRARY), new Map());
  private means = 0;

  constructor(private readonly checkObservation: CheckObservation) {}

  /** Lets all texts that are read later use the definitions of this one. */
  share(text: string): void {
    this.shared = definitionsOf(parseQueries(text), this.shared);
  }

  /** The estimands of a text, in order. If it is refused, the program stays as it was. */
  read(text: string): Estimand[] {
    const file = parseQueries(text);
    if (file.queries.length === 0) throw new InputError('there is no query, such as eval E[ at(100, "queue") ];');
    const resolver = new Resolver(definitionsOf(file, this.shared), this.program, this.checkObservation);
    const { length } = this.program.definitions;
    const points = file.queries.reduce((sum, query) => sum + query.means.length * pointCountOf(query), 0);
    if (points > MOST_POINTS) throw new InputError(`queries may have at most ${grouped(MOST_POINTS)} points`);
    try {
      return file.queries.flatMap((query) => this.estimandsOf(query, resolver));
    } catch (error) {
      this.program.definitions.length = length;
      throw error;
    }
  }

  private estimandsOf(query: Query, resolver: Resolver): Estimand[] {
    const { method, means, sweep, at } = query;
    return means.flatMap(({ path, text }): Estimand[] => {
      const definition = { name: text, parameters: sweep ? [sweep.name] : [], body: path };
      const mean = this.means++;
      if (sweep) {
        return pointsOf(query).map((value) => ({
          property: `${text} with ${sweep.name} = ${value}`,
          method,
          mean,
          entry: resolver.entry(definition, [value]),
          point: { curve: text, parameter: sweep.name, at: value },
        }));
      }
      const entry = resolver.entry(definition, []);
      if (method === "transient") return [{ property: text, method, mean, entry }];
      if (takesSteps(this.program, entry.definition)) {
        throw new InputError(`${method} observes every step by itself, so its query must not use #`, at);
      }
      return [{ property: `${method}(${text})`, method, mean, entry }];
    });
  }
}

function parseQueries(text: string): QueryFile {
  return parseShallow(parse, text);
}

function definitionsOf(file: QueryFile, inherited: Map<string, Definition>): Map<string, Definition> {
  const excess = file.definitions[MOST_DEFINITIONS];
  if (excess) throw new InputError(`queries may have at most ${grouped(MOST_DEFINITIONS)} definitions`, excess.at);
  const own = new Map<string, Definition>();
  for (const definition of file.definitions) {
    if (own.has(definition.name)) throw new InputError(`${quoted(definition.name)} is defined twice`, definition.at);
    own.set(definition.name, definition);
  }
  return new Map([...inherited, ...own]);
}

function pointCountOf({ sweep, at }: Query): number {
  if (!sweep) return 1;
  const { from, step, to } = sweep;
  const count = Math.floor(Number(((to - from) / step).toPrecision(SWEEP_DIGITS))) + 1;
  if (step > 0 && count > 0) return count;
  throw new InputError("a parameter goes from a start, by a step above 0, up to an end", at);
}

function pointsOf(query: Query): number[] {
  const { from, step } = query.sweep!;
  return Array.from({ length: pointCountOf(query) }, (_, index) =>
    Number((from + index * step).toPrecision(SWEEP_DIGITS)),
  );
}

function takesSteps({ definitions }: QueryProgram, start: number): boolean {
  const reached = new Set([start]);
  const steps = (path: Path): boolean => {
    if (path.kind === "call") reached.add(path.definition);
    return path.kind === "if" ? steps(path.ifTrue) || steps(path.ifFalse) : path.kind === "call" && path.next;
  };
  for (const definition of reached) if (steps(definitions[definition])) return true;
  return false;
}
