import { InputError } from "../../base/errors.js";
import { allOf, anyOf, binary, type Expression, int, variable } from "../../base/expression.js";
import type { Finding, Problem } from "../../base/report.js";
import { listed, quoted } from "../../base/wording.js";
import { atLeast, holdsIn } from "../../engines/nets/conditions.js";
import type { Goal } from "../../engines/nets/inquiry.js";
import type { NetModel, Property } from "../../engines/nets/model.js";
import { type Arc, MOST_TOKENS, type Net, type Run, type Transition } from "../../engines/nets/net.js";
import { lastMarking, witnessOf } from "../../engines/nets/replay.js";
import { plainModel } from "../nets/plain-model.js";
import type { Constraint, Name, Range, Rule, Spec } from "./syntax.js";

export const NOT_COVERABLE = "not-coverable";

/** The counts that a place may have, by place. */
export type Ranges = Map<number, Range>;

type PlaceOf = (name: Name) => number;

export function lower(spec: Spec): NetModel {
  const placeOf = numbering(spec.variables);
  const net: Net = {
    places: spec.variables.map(({ name, at }) => ({ id: name, name, ...at })),
    transitions: spec.rules.map((rule, index) => transitionOf(rule, `rule ${index + 1}`, placeOf)),
    ...startOf(spec, placeOf),
  };
  const targets = spec.targets.map((target) => rangesOf(target, placeOf));
  return { ...plainModel(net), usual: [NOT_COVERABLE], properties: { [NOT_COVERABLE]: notCoverable(net, targets) } };
}

/** Published benchmarks update a variable twice in one rule, so that is no error. */
export function repeatedUpdates({ rules }: Spec): Problem[] {
  return rules.flatMap(({ updates }) => {
    const last = new Map(updates.map(({ variable }) => [variable.name, variable]));
    return updates
      .filter(({ variable }) => last.get(variable.name) !== variable)
      .map(({ variable: { name, at } }) => ({
        message: `this rule updates ${quoted(name)} again further on, and only the last update counts`,
        ...at,
      }));
  });
}

function numbering(variables: Name[]): PlaceOf {
  const places = new Map<string, number>();
  for (const { name, at } of variables) {
    if (places.has(name)) throw new InputError(`the variable ${quoted(name)} is declared twice`, at);
    places.set(name, places.size);
  }
  return ({ name, at }) => {
    const place = places.get(name);
    if (place === undefined) throw new InputError(`the variable ${quoted(name)} is not declared under vars`, at);
    return place;
  };
}

function rangesOf(constraints: Constraint[], placeOf: PlaceOf): Ranges {
  return intersect(constraints.map((constraint) => [placeOf(constraint.variable), constraint]));
}

export function intersect(constraints: [place: number, Range][]): Ranges {
  const ranges: Ranges = new Map();
  for (const [place, { least, most }] of constraints) {
    const known = ranges.get(place) ?? { least, most };
    ranges.set(place, { least: Math.max(least, known.least), most: Math.min(most, known.most) });
  }
  return ranges;
}

// A variable that `init` does not name may start with any count.
function startOf({ variables, initial }: Spec, placeOf: PlaceOf): Pick<Net, "initial" | "atLeast"> {
  const ranges = rangesOf(initial, placeOf);
  for (const { variable } of initial) {
    const { least, most } = ranges.get(placeOf(variable))!;
    if (most === least || most === Infinity) continue;
    const fault = most < least ? "has no possible start" : "starts in a range; only = and >= are supported under init";
    throw new InputError(`${quoted(variable.name)} ${fault}`, variable.at);
  }
  const unbounded = [...variables.keys()].filter((place) => (ranges.get(place)?.most ?? Infinity) === Infinity);
  return {
    initial: variables.map((_, place) => ranges.get(place)?.least ?? 0),
    ...(unbounded.length > 0 && { atLeast: unbounded }),
  };
}

// The transition consumes all that the guards demand, and gives back what the updates keep of it.
function transitionOf({ guards, updates, at }: Rule, name: string, placeOf: PlaceOf): Transition {
  const ranges = rangesOf(guards, placeOf);
  const consumed = new Map(Array.from(ranges, ([place, { least }]) => [place, least]));
  const sums = new Map<number, { sources: number[]; constant: number; variable: Name }>();
  for (const { variable, constant, sources: names } of updates) {
    const sources = names.map(placeOf);
    if (new Set(sources).size < sources.length)
      throw updateFault(variable, "adds a variable twice, which is not supported");
    sums.set(placeOf(variable), { sources, constant, variable });
  }
  // No count goes below zero.
  for (const { sources, constant } of sums.values()) {
    if (sources.length === 1) consumed.set(sources[0], Math.max(consumed.get(sources[0]) ?? 0, -constant));
  }
  const produced = new Map(consumed);
  for (const [place, { sources, constant, variable }] of sums) {
    const tokens = sources.reduce((sum, source) => sum + (consumed.get(source) ?? 0), constant);
    if (tokens < 0) throw updateFault(variable, "subtracts more than the guards ensure");
    if (tokens > MOST_TOKENS) throw updateFault(variable, `gives more than ${MOST_TOKENS}`);
    produced.set(place, tokens);
  }
  const reset = [...sums].filter(([place, { sources }]) => !sources.includes(place)).map(([place]) => place);
  const transfer = [...sums].flatMap(([to, { sources }]) =>
    sources.filter((from) => from !== to).map((from) => ({ from, to })),
  );
  const limited = [...ranges].filter(([, { most }]) => most < MOST_TOKENS);
  return {
    id: name.replace(" ", "-"),
    name,
    label: name,
    ...at,
    consume: arcsOf(consumed),
    produce: arcsOf(produced),
    ...(reset.length > 0 && { reset }),
    ...(transfer.length > 0 && { transfer }),
    ...(limited.length > 0 && { inhibit: limited.map(([place, { most }]) => ({ place, weight: most + 1 })) }),
  };
}

function updateFault({ name, at }: Name, fault: string): InputError {
  return new InputError(`the update of ${quoted(name)} ${fault}`, at);
}

function arcsOf(weights: Map<number, number>): Arc[] {
  return Array.from(weights, ([place, weight]) => ({ place, weight })).filter(({ weight }) => weight > 0);
}

function notCoverable(net: Net, targets: Ranges[]): Property {
  const conditionOf = (ranges: Ranges): Expression =>
    allOf(
      [...ranges].flatMap(([place, { least, most }]) => [
        atLeast(place, least),
        ...(most < Infinity ? [binary("<=", variable(place), int(most))] : []),
      ]),
    );
  const finding = (run: Run | undefined): Finding => {
    const marking = lastMarking(net, run!);
    const isMet = (ranges: Ranges): boolean => holdsIn(net, marking, conditionOf(ranges));
    const places = [...targets.find(isMet)!.keys()];
    return {
      code: "coverable",
      severity: "error",
      message: `a target is covered with ${listed(places.map((place) => `${net.places[place].name} = ${marking[place]}`))}`,
      elements: places.map((place) => net.places[place].id),
      witness: witnessOf(net, run!),
    };
  };
  const goal: Goal = { kind: "reach", target: anyOf(targets.map(conditionOf)) };
  return { obligations: () => [{ goal, expected: false, finding }] };
}
