// Types, and the places of values in a network's flat list of variables.
import { binary, type Expression, int, variable } from "../../base/expression.js";

export type Scalar =
  | { kind: "int"; least: number; most: number; isBool?: boolean }
  | { kind: "clock" }
  | { kind: "channel"; urgent: boolean; broadcast: boolean };

export type Type =
  Scalar | { kind: "array"; of: Type; first: number; length: number } | { kind: "struct"; fields: Map<string, Type> };

/** A value that starts at variable `first`, or `offset` variables further on. */
export interface Place {
  kind: "place";
  type: Type;
  first: number;
  offset?: Expression;
  /** It cannot be assigned, and if it is `known` its value is its initial one. */
  readOnly?: boolean;
  known?: boolean;
}

export const WIDE: Scalar = { kind: "int", least: -(2 ** 31), most: 2 ** 31 - 1 };

const sizes = new WeakMap<Type, number>();

export function sizeOf(type: Type): number {
  if (isScalar(type)) return 1;
  if (!sizes.has(type)) {
    const parts = type.kind === "array" ? [type.length * sizeOf(type.of)] : Array.from(type.fields.values(), sizeOf);
    sizes.set(
      type,
      parts.reduce((sum, size) => sum + size, 0),
    );
  }
  return sizes.get(type)!;
}

/** The elements or fields of a value, each with what its name adds. */
export function partsOf(place: Place): [suffix: string, part: Place][] {
  const { type } = place;
  const parts: [string, Type][] =
    type.kind === "array"
      ? Array.from({ length: type.length }, (_, index) => [`[${type.first + index}]`, type.of])
      : Array.from(type.kind === "struct" ? type.fields : [], ([name, field]) => [`.${name}`, field]);
  let next = place.first;
  return parts.map(([suffix, part]) => {
    const first = next;
    next += sizeOf(part);
    return [suffix, { ...place, type: part, first }];
  });
}

export function isScalar(type: Type): type is Scalar {
  return type.kind !== "array" && type.kind !== "struct";
}

export function scalarsOf(place: Place, name = ""): [name: string, scalar: Place][] {
  if (isScalar(place.type)) return [[name, place]];
  return partsOf(place).flatMap(([suffix, part]) => scalarsOf(part, name + suffix));
}

/** Whether values of two types are laid out alike. */
export function sameShape(left: Type, right: Type): boolean {
  if (left.kind === "array")
    return right.kind === "array" && left.length === right.length && sameShape(left.of, right.of);
  if (left.kind !== "struct" || right.kind !== "struct") return left.kind === right.kind;
  const others = [...right.fields.values()];
  return (
    left.fields.size === others.length &&
    [...left.fields.values()].every((field, index) => sameShape(field, others[index]))
  );
}

export function within(value: Expression, least: number, most: number): Expression {
  if (value.kind === "literal" && value.value >= least && value.value <= most) return value;
  return { kind: "call", name: "within", operands: [value, int(least), int(most)], at: value.at };
}

export function elementOf(place: Place, array: Type & { kind: "array" }, index: Expression): Place {
  const checked = within(index, array.first, array.first + array.length - 1);
  const size = sizeOf(array.of);
  if (checked.kind === "literal")
    return { ...place, type: array.of, first: place.first + (checked.value - array.first) * size };
  const position = array.first === 0 ? checked : binary("-", checked, int(array.first));
  const step = size === 1 ? position : binary("*", position, int(size));
  return { ...place, type: array.of, offset: place.offset ? binary("+", place.offset, step) : step };
}

/** The node that reads or is assigned a scalar place. */
export function nodeOf({ first, offset }: Place): Expression {
  return offset ? { kind: "index", operands: [variable(first), offset] } : variable(first);
}
