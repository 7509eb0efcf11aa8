import { binary, type Expression, int, rewrite } from "../../../base/expression.js";
import { i32 } from "../../../runtime/compile-expression.js";
import type { Context } from "../../../runtime/platform.js";
import type { Chain, InitialState } from "../chain.js";
import { Layout } from "../compile/layout.js";
import { Program } from "../compile/program.js";
import { real, typeOf } from "../types.js";
import { buildChain, type BuildRequest, type Census, type Piece } from "./build.js";
import { Matrix } from "./matrix.js";
import { positive, type StateSet, type Values } from "./sets.js";

/** The reachable states of a chain, with their matrix. The initial states come first. Close the matrix after use. */
export class StateSpace {
  readonly layout: Layout;
  private readonly keys: number;

  private constructor(
    readonly chain: Chain,
    readonly starts: InitialState[],
    readonly census: Census,
    readonly matrix: Matrix,
    keys: Int32Array,
  ) {
    this.layout = new Layout(chain.variables);
    this.keys = matrix.workspace.put(keys);
  }

  static async build(chain: Chain, request: BuildRequest, context: Context): Promise<StateSpace> {
    const { budget, platform } = context;
    const pieces: Piece[] = [];
    let keys!: Int32Array;
    let heldBytes = 0;
    let matrix: Matrix | undefined;
    const onPiece = ({ rowEnds, rates, targets, probabilities }: Piece): void => {
      const bytes = 12 * (rates.length + targets.length);
      budget.claim(bytes);
      heldBytes += bytes;
      pieces.push({
        rowEnds: rowEnds.slice(),
        rates: rates.slice(),
        targets: targets.slice(),
        probabilities: probabilities.slice(),
      });
    };
    try {
      const census = await buildChain(chain, { ...request, onPiece, onKeys: (all) => (keys = all) }, context);
      matrix = new Matrix(pieces, await platform.loadKernel("chain-solver"), budget);
      return new StateSpace(chain, request.starts, census, matrix, keys);
    } catch (error) {
      matrix?.close();
      throw error;
    } finally {
      budget.release(heldBytes);
    }
  }

  /** The value of an expression in every state. `known` gives the values of the nodes that cannot be compiled. */
  tabulate(expression: Expression, known?: Map<Expression, Values>): Values {
    const { workspace, states } = this.matrix;
    if (expression.kind === "literal") return new Float64Array(states).fill(expression.value);
    const { keyBytes } = this.layout;
    const program = new Program(this.layout, workspace, workspace.allocate(keyBytes));
    try {
      const compilable = rewrite(expression, (node) => {
        const values = known?.get(node);
        if (!values) return undefined;
        const entry: Expression = { kind: "call", name: "vector", operands: [int(workspace.put(values))] };
        if (typeOf(node) === "int") return { kind: "call", name: "round", operands: [entry] };
        return typeOf(node) === "bool" ? binary("!=", entry, real(0)) : entry;
      });
      const output = workspace.allocate(states * 8);
      const copy = Array.from({ length: keyBytes / 8 }, (_, word) => {
        return `(i64.store ${i32(program.state + word * 8)} (i64.load offset=${word * 8} (local.get $key)))`;
      });
      // $entry is the offset of the present state in every vector of values.
      program.text.declare(`(global $entry (mut i32) ${i32(0)})`);
      const value = program.text.define("(result f64)", program.real(compilable));
      program.text.define(
        '(export "tabulate") (param $key i32)',
        `(loop $states ${copy.join(" ")}
          (f64.store offset=${output} (global.get $entry) (call ${value}))
          (local.set $key (i32.add (local.get $key) ${i32(keyBytes)}))
          (global.set $entry (i32.add (global.get $entry) ${i32(8)}))
          (br_if $states (i32.ne (global.get $entry) ${i32(states * 8)})))`,
      );
      program.explaining(() => program.start<{ tabulate(keys: number): void }>().tabulate(this.keys));
      return workspace.view(Float64Array, output, states).slice();
    } finally {
      workspace.freeFrom(program.state);
    }
  }

  where(condition: Expression): StateSet {
    return positive(this.tabulate(condition));
  }

  /** The packed states, end to end. */
  get packedStates(): Int32Array {
    return this.matrix.workspace.view(Int32Array, this.keys, (this.matrix.states * this.layout.keyBytes) / 4);
  }

  /** States in PRISM's order: by their first variable, then by their second, and so on. */
  sorted(states: Uint32Array): Uint32Array {
    const words = this.layout.keyBytes / 4;
    const keys = this.packedStates;
    return states.toSorted((left, right) => {
      for (const { word, shift, mask } of this.layout.fields) {
        const difference =
          (((keys[left * words + word] >>> shift) & mask) >>> 0) -
          (((keys[right * words + word] >>> shift) & mask) >>> 0);
        if (difference !== 0) return difference;
      }
      return 0;
    });
  }

  /** A state's variables by name. */
  valuesOf(state: number): [string, number | boolean][] {
    const { keyBytes } = this.layout;
    return this.layout.unpack(this.matrix.workspace.view(Int32Array, this.keys + state * keyBytes, keyBytes / 4));
  }
}
