// Linear programs, solved by HiGHS in floating point. Its answers are hints: a proof needs cone.ts.
import type { Highs, Model } from "highs";
import type { Budget } from "../../base/budget.js";

/** Coefficients by variable. */
export type Row = Map<number, number>;

export interface Range {
  least: number;
  most: number;
}

export interface Constraint extends Range {
  row: Row;
}

/** Simplex steps for one solution. A count, unlike a time, gives the same outcome on every machine. */
const MOST_STEPS = 20_000;

let solver: Promise<Highs> | undefined;

/** A program that is solved for one objective after another, each time from the last basis. It must be closed. */
export class LinearProgram {
  private constructor(
    private readonly highs: Highs,
    private readonly model: Model,
    private readonly variables: number,
    private readonly budget: Budget,
  ) {}

  /** The first call loads the solver, which takes about 0.1 s. */
  static async open(variables: Range[], constraints: Constraint[], budget: Budget): Promise<LinearProgram> {
    const highs = await (solver ??= import("highs").then(({ default: load }) => load()));
    const [numCols, numRows] = [variables.length, constraints.length];
    const starts = [0];
    for (const { row } of constraints) starts.push(starts[starts.length - 1] + row.size);
    const indices = constraints.flatMap(({ row }) => [...row.keys()]);
    const values = constraints.flatMap(({ row }) => [...row.values()]);
    const model = highs.createModel({
      numCols,
      numRows,
      sense: highs.constants.objectiveSense.maximize,
      colCost: new Float64Array(numCols),
      colLower: variables.map(({ least }) => least),
      colUpper: variables.map(({ most }) => most),
      rowLower: constraints.map(({ least }) => least),
      rowUpper: constraints.map(({ most }) => most),
      matrix: { format: "csr", numRows, numCols, starts, indices, values },
    });
    model.options.set({ output_flag: false, solver: "simplex", simplex_iteration_limit: MOST_STEPS });
    return new LinearProgram(highs, model, numCols, budget);
  }

  /** The best values of the variables, or nothing if there are none or the solver gave up. */
  maximize(objective: Row): Float64Array | undefined {
    const { model, highs, variables, budget } = this;
    const costs = new Float64Array(variables);
    for (const [variable, cost] of objective) costs[variable] = cost;
    model.changeColsCost({ kind: "range", from: 0, to: variables - 1 }, costs);
    model.options.set("time_limit", model.getRunTime() + budget.secondsLeft);
    // The raw call reports numerical trouble as a status, where `run` would throw.
    model.raw.run();
    return model.getModelStatus() === highs.constants.modelStatus.optimal ? model.getSolution().colValue : undefined;
  }

  close(): void {
    this.model.dispose();
  }
}
