// Compiles a Chain to the functions that assembly/shared/chain.ts declares. That file also describes the frame.
import type { Expression } from "../../../base/expression.js";
import { f64, i32 } from "../../../runtime/compile-expression.js";
import { startKernel } from "../../../runtime/kernel.js";
import type { Workspace } from "../../../runtime/workspace.js";
import type { Chain, InitialState } from "../chain.js";
import { type Abilities, Choices, SURVEY_LOCALS } from "./choices.js";
import { Layout } from "./layout.js";
import { Program } from "./program.js";

const UNCHANGED = 1 << 28;
const FRAME = { rate: 0, fired: 8, state: 16 };

/** What a kernel re-exports from assembly/shared/chain.ts, and from random.ts if it takes steps. */
export interface ChainExports {
  placeChain(frame: number, keyBytes: number, stream: number): void;
  placeStarts(keys: number, sums: number, count: number): void;
  /** The loader wraps each export, and keeps the WebAssembly function as `original`. */
  uniform?: { original: unknown };
}

export interface ModelRequest extends Abilities {
  /** Up to 28 of them. Each is a bit of what `survey` and `step` give. */
  conditions?: Expression[];
  /** What `observe` evaluates. */
  observations?: Expression[];
}

export interface RunningChain<Exports> {
  kernel: Exports;
  /** Call the kernel inside `program.explaining`. */
  program: Program;
  /** The number of the command that fired last, counted over all modules, or -1 after the loop of a deadlock. */
  firedCommand(): number;
}

/** Compiles a chain into a workspace, and starts a kernel on it. */
export function startChain<Exports extends ChainExports>(
  chain: Chain,
  starts: InitialState[],
  request: ModelRequest,
  kernelModule: WebAssembly.Module,
  workspace: Workspace,
): RunningChain<Exports> {
  const layout = new Layout(chain.variables);
  const frame = workspace.allocate(FRAME.state + layout.keyBytes);
  const program = new Program(layout, workspace, frame + FRAME.state);
  const choices = new Choices(program, chain, request, frame + FRAME.fired);
  defineExports(program, choices, chain, request, frame);

  const model = program.start<{ functions: WebAssembly.Table }>();
  const kernel = startKernel<Exports>(kernelModule, workspace, { model });
  // The kernel imports the model, so the model can only reach the kernel's generator through its table.
  if (request.steps) model.functions.set(0, kernel.uniform!.original);
  kernel.placeChain(frame, layout.keyBytes, workspace.allocate(choices.streamRecords * (8 + layout.keyBytes)));
  placeStarts(kernel, workspace, layout, starts);
  return { kernel, program, firedCommand: () => workspace.view(Int32Array, frame + FRAME.fired, 1)[0] };
}

export function placeStarts(kernel: ChainExports, workspace: Workspace, layout: Layout, starts: InitialState[]): void {
  let sum = 0;
  const sums = Float64Array.from(starts, ({ probability }) => (sum += probability));
  kernel.placeStarts(workspace.put(layout.pack(starts)), workspace.put(sums), starts.length);
}

function defineExports(program: Program, choices: Choices, chain: Chain, request: ModelRequest, frame: number): void {
  const { conditions = [], observations = [] } = request;
  const bits = conditions.map((condition, bit) => `(i32.shl ${program.condition(condition)} ${i32(bit)}) (i32.or)`);
  const rate = `(select (local.get $total) ${f64(1)} (f64.gt (local.get $total) ${f64(0)}))`;
  program.workspace.view(Float64Array, frame + FRAME.rate, 1)[0] = 1;
  program.define(
    `(export "survey") (param $flags i32) (result i32) ${SURVEY_LOCALS}`,
    `${choices.survey}
    ${chain.kind === "ctmc" ? `(f64.store ${i32(frame + FRAME.rate)} ${rate})` : ""}
    (local.get $flags) ${bits.join(" ")}`,
    "$survey",
  );
  program.define(
    '(export "step") (result i32) (local $entry i32) (local $draw f64)',
    `(if ${choices.isDeadlock} (then (i32.store ${i32(frame + FRAME.fired)} ${i32(-1)}) (return (call $survey ${i32(UNCHANGED)}))))
    (call $survey (i32.mul (i32.eqz ${choices.fireOne}) ${i32(UNCHANGED)}))`,
  );
  program.define(
    '(export "listBranches") (param $to i32) (result i32)',
    `(global.set $stream (local.get $to)) ${choices.listAll} (global.get $stream)`,
  );
  const answers = observations.map(
    (value, index) => `(if (i32.eq (local.get $index) ${i32(index)}) (then (return ${program.real(value)})))`,
  );
  program.define('(export "observe") (param $index i32) (result f64)', `${answers.join("\n")} (unreachable)`);
}
