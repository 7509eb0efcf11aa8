// The state of a reasoner: its fluents laid end to end, those with indexes row by row.
import { InputError } from "../../../base/errors.js";
import type { Expression } from "../../../base/expression.js";
import { quoted } from "../../../base/wording.js";
import { compileValue, compileWhole } from "./expressions.js";
import { declarationScope, type Evaluate, type Scope } from "./scope.js";
import type { Reasoner } from "./system.js";
import { Declared, type Frame, type Value } from "./values.js";

const MOST_FLUENTS = 10_000;

interface Fluent {
  offset: number;
  bounds: [low: number, high: number][];
}

export class Fluents {
  private readonly declared = new Declared<Fluent>("fluent");
  /** How each cell after the parameters is perceived, with the values of its indexes. */
  private readonly cells: { value: Evaluate; indexes: number[] }[] = [];

  /** `scope` is that of the component which asks. */
  constructor({ parameters, fluents, at }: Reasoner, scope: Scope) {
    parameters.forEach((name, offset) => this.declared.add({ name, at }, { offset, bounds: [] }));
    const constant = (node: Expression): number =>
      compileWhole(node, { ...declarationScope(scope, []), inComponent: false, senses: false, draws: false })(
        {} as Frame,
      );
    for (const fluent of fluents) {
      const bounds = fluent.indexes.map(({ from, to }): [number, number] => [constant(from), constant(to)]);
      const size = bounds.reduce((product, [low, high]) => product * Math.max(1, high - low + 1), 1);
      if (this.cells.length + size > MOST_FLUENTS) {
        throw new InputError(`a reasoner may have at most ${MOST_FLUENTS} fluents`, fluent.at);
      }
      const names = fluent.indexes.map(({ name }) => name);
      const value = compileValue(fluent.value, { ...declarationScope(scope, names), special: this.read });
      const offset = parameters.length + this.cells.length;
      this.declared.add({ ...fluent, parameters: names }, { offset, bounds });
      for (const indexes of combinations(bounds)) this.cells.push({ value, indexes });
    }
  }

  /** The state as the component perceives it now. */
  perceive(frame: Frame, operands: Value[]): Value[] {
    const state = (frame.fluents = operands.slice());
    for (const { value, indexes } of this.cells) {
      frame.variables = indexes;
      state.push(value(frame)!);
    }
    return state;
  }

  /** Compiles a node if it names a fluent. */
  readonly read = (node: Expression, scope: Scope): Evaluate | undefined => {
    if (node.kind !== "index" && !(node.kind === "name" && this.declared.find(node.name))) return undefined;
    const position = this.position(node, scope);
    return (frame) => frame.fluents[position(frame)];
  };

  /** Compiles the place in the state of a fluent, such as `robots[dx][dy]`. */
  position(node: Expression, scope: Scope): (frame: Frame) => number {
    const operands: Expression[] = [];
    let base = node;
    for (; base.kind === "index"; base = base.operands[0]) operands.unshift(base.operands[1]);
    const { name } = base as { name: string };
    const { offset, bounds } = this.declared.use({ name, operands, at: node.at });
    const indexes = operands.map((operand) => compileWhole(operand, scope));
    return (frame) => {
      let cell = 0;
      bounds.forEach(([low, high], dimension) => {
        const index = indexes[dimension](frame);
        if (index < low || index > high) throw new InputError(`${quoted(name)} has no index ${index}`, node.at);
        cell = cell * (high - low + 1) + index - low;
      });
      return offset + cell;
    };
  }
}

function combinations(bounds: Fluent["bounds"]): number[][] {
  return bounds.reduce<number[][]>(
    (starts, [low, high]) =>
      starts.flatMap((start) => Array.from({ length: high - low + 1 }, (_, step) => [...start, low + step])),
    [[]],
  );
}
