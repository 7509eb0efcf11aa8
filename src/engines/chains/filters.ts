import type { ValueType } from "../../base/expression.js";

/** An operator of `filter(OPERATOR, property, states)`. */
export interface Filter {
  /** The type of its property, if it matters. */
  takes?: ValueType;
  /**
   * Combines the property's values in the states, and gives nothing if they are too few or too many. A filter without it
   * shows the values when it is outermost, and leaves them as they are.
   */
  combine?(values: Float64Array): number | undefined;
  /** Whether the values must come in the order of their states' variables. */
  isOrdered?: boolean;
}

const sum = (values: Float64Array): number => values.reduce((left, right) => left + right, 0);

function unlessEmpty(combine: (values: Float64Array) => number): Filter["combine"] {
  return (values) => (values.length > 0 ? combine(values) : undefined);
}

export const least = (values: Float64Array): number => values.reduce((left, right) => Math.min(left, right));
export const greatest = (values: Float64Array): number => values.reduce((left, right) => Math.max(left, right));

export const FILTERS = new Map<string, Filter>([
  ["min", { takes: "double", combine: unlessEmpty(least) }],
  ["max", { takes: "double", combine: unlessEmpty(greatest) }],
  ["avg", { takes: "double", combine: unlessEmpty((values) => sum(values) / values.length) }],
  ["sum", { takes: "double", combine: sum }],
  ["count", { takes: "bool", combine: sum }],
  ["forall", { takes: "bool", combine: (values) => Number(!values.includes(0)) }],
  ["exists", { takes: "bool", combine: (values) => Number(values.includes(1)) }],
  ["state", { combine: (values) => (values.length === 1 ? values[0] : undefined) }],
  ["first", { isOrdered: true, combine: (values) => values[0] }],
  ["range", { takes: "double" }],
  ["print", { isOrdered: true }],
  ["printall", { isOrdered: true }],
]);
