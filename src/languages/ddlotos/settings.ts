// The assumptions under which a specification is read: the options, or else its own declarations.
import { InputError } from "../../base/errors.js";
import { checkCount } from "../../base/option-checks.js";
import { quoted } from "../../base/wording.js";
import { DEFAULT_CAPACITY, type TimedOptions } from "../../engines/timed/options.js";
import { givenSpans, inUnits, type Span, type Unit, UNITS } from "../automata/times.js";
import { actionsIn, type Assumptions, type Specification } from "./syntax.js";

export interface Settings extends Required<Assumptions> {
  capacity: number;
  unit?: Unit;
  /** By action or channel, in the unit. "*" serves the actions that have none. */
  durations: Map<string, Span>;
  /** The actions that the text names, whether or not they can happen. */
  actions: string[];
}

const MOST_CAPACITY = 1000;
const MEANINGS = {
  eager: "a step that can happen does so at once (--urgency eager)",
  lazy: "a step that can happen may wait for any time (--urgency lazy)",
  open: "what is awaited from outside may come at any time, or never (--environment open)",
  closed: "nothing comes from outside (--environment closed)",
  rest: "a proper end is no deadlock (--ends rest)",
  deadlock: "a proper end is a deadlock (--ends deadlock)",
};

export function settingsOf({ declarations, localities, processes }: Specification, options: TimedOptions): Settings {
  const stated: Assumptions = Object.assign({}, ...declarations.filter(({ kind }) => kind === "assume"));
  const { capacity = DEFAULT_CAPACITY } = options;
  checkCount("--capacity", capacity, MOST_CAPACITY);
  const crowded = declarations.find((each) => "initial" in each && each.initial > MOST_CAPACITY);
  if (crowded) throw new InputError(`a channel may start with at most ${MOST_CAPACITY} messages`, crowded.at);
  const declared = declarations.find((each) => each.kind === "unit");
  const unit = declared && UNITS.find(({ spelling }) => spelling.test(declared.name));
  if (declared && !unit) throw new InputError(`${quoted(declared.name)} is no unit of time`, declared.at);
  const actions = [...localities.map(({ behaviour }) => behaviour), ...processes.map(({ body }) => body)].flatMap(
    actionsIn,
  );
  const durations = new Map(declarations.flatMap((each) => (each.kind === "duration" ? [[each.name, each.span]] : [])));
  if (!unit && [options.duration ?? []].flat().some((entry) => /=[^=]*\p{L}[^=]*$/u.test(entry))) {
    throw new InputError("this specification declares no unit, so --duration takes bare numbers");
  }
  for (const [name, span] of givenSpans(options.duration, unit?.seconds ?? 1)) {
    if (name !== "*" && !actions.includes(name) && !durations.has(name)) {
      throw new InputError(`--duration names ${quoted(name)}, which is no action of the specification`);
    }
    durations.set(name, inUnits(span, unit?.seconds ?? 1));
  }
  return {
    urgency: options.urgency ?? stated.urgency ?? "lazy",
    environment: options.environment ?? stated.environment ?? "open",
    ends: options.ends ?? stated.ends ?? "rest",
    capacity,
    unit,
    durations,
    actions,
  };
}

export function assumptionsOf({ urgency, environment, ends, unit }: Settings): string[] {
  return [MEANINGS[urgency], MEANINGS[environment], MEANINGS[ends], ...(unit ? [`times are in ${unit.name}`] : [])];
}
