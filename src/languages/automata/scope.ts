// What names mean, and the variables that declarations add to a network.
import { InputError } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Location } from "../../base/report.js";
import { grouped, quoted } from "../../base/wording.js";
import { addClock, MOST_VARIABLES, type Network } from "../../engines/timed/network.js";
import type { FunctionSyntax } from "./syntax.js";
import { type Place, scalarsOf, sizeOf, type Type } from "./types.js";

export type Meaning =
  | Place
  | { kind: "value"; value: Expression }
  | { kind: "type"; type: Type }
  | { kind: "function"; syntax: FunctionSyntax; scope: Scope }
  | { kind: "process"; scope: Scope };

export class Scope {
  private readonly meanings = new Map<string, Meaning>();

  /** `prefix` goes before the names of its variables. */
  constructor(
    private readonly outer?: Scope,
    readonly prefix: string = outer?.prefix ?? "",
  ) {}

  own(name: string): Meaning | undefined {
    return this.meanings.get(name);
  }

  find(name: string): Meaning | undefined {
    return this.meanings.get(name) ?? this.outer?.find(name);
  }

  define(name: string, meaning: Meaning, at?: Location): this {
    if (this.meanings.has(name)) throw new InputError(`${quoted(name)} is declared twice`, at);
    this.meanings.set(name, meaning);
    return this;
  }
}

/** Adds the variables that hold a value. Each starts at zero or, if its range lacks that, at its least value. */
export function allocate(network: Network, name: string, type: Type, kind: "state" | "scratch", at?: Location): Place {
  if (network.variables.length + sizeOf(type) > MOST_VARIABLES) {
    throw new InputError(`a model may have at most ${grouped(MOST_VARIABLES)} variables and array elements`, at);
  }
  const place: Place = { kind: "place", type, first: network.variables.length };
  for (const [fullName, { type: scalar }] of scalarsOf(place, name)) {
    if (scalar.kind === "clock") {
      addClock(network, fullName);
    } else if (scalar.kind === "int") {
      const { least, most } = scalar;
      network.variables.push({ name: fullName, kind, least, most, initial: [least <= 0 && most >= 0 ? 0 : least] });
    } else {
      network.variables.push({ name: fullName, kind: "scratch", least: 0, most: 0, initial: [0] });
    }
  }
  return place;
}
