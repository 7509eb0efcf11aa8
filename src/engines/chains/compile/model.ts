// Compiles a Chain to the functions that assembly/shared/chain.ts declares. That file also describes the frame.
import type { Expression } from "../../../base/expression.js";
import { f64, i32 } from "../../../runtime/compile-expression.js";
import { startKernel } from "../../../runtime/kernel.js";
import type { Workspace } from "../../../runtime/workspace.js";
import type { Chain, InitialState } from "../chain.js";
import { checkSize } from "../size.js";
import { Choices } from "./choices.js";
import { Layout } from "./layout.js";
import { Program } from "./program.js";

const UNCHANGED = 1 << 28;
const FRAME = { rate: 0, fired: 8, taken: 12, state: 16 };

/** What a kernel re-exports from assembly/shared/chain.ts, and from random.ts if it takes steps. */
export interface ChainExports {
  placeChain(frame: number, keyBytes: number, stream: number): void;
  placeStarts(keys: number, sums: number, count: number): void;
  /** The loader wraps each export, and keeps the WebAssembly function as `original`. */
  uniform?: { original: unknown };
}

/** What a compiled chain is to be able to do. Code that is not needed is not generated. */
export interface ModelRequest {
  steps: boolean;
  /** Whether it lists successors. */
  lists: boolean;
  /** Up to 28 of them. Each is a bit of a state's flags. */
  conditions?: Expression[];
  /** What `observe` evaluates. */
  observations?: Expression[];
  /** What else the kernel imports. */
  imports?: Record<string, object>;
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
  const commands = chain.modules.flatMap((module) => module.commands);
  checkSize({ commands: commands.length, branches: commands.reduce((sum, { branches }) => sum + branches.length, 0) });
  const layout = new Layout(chain.variables);
  const frame = workspace.allocate(FRAME.state + layout.keyBytes);
  const program = new Program(layout, workspace, frame + FRAME.state);
  const choices = new Choices(program, chain, frame + FRAME.fired);
  defineExports(program, choices, chain, request, frame);

  const model = program.start<{ functions: WebAssembly.Table }>();
  const kernel = startKernel<Exports>(kernelModule, workspace, { ...request.imports, model });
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
  const { conditions = [], observations = [], steps, lists } = request;
  program.text.declare(
    `(type $draw (func (result f64))) (table (export "functions") 1 funcref) (global $fault (mut i32) ${i32(0)})`,
  );
  const bits = conditions.map((condition, bit) => `(i32.shl ${program.condition(condition)} ${i32(bit)}) (i32.or)`);
  const rate = `(select (local.get $total) ${f64(1)} (f64.gt (local.get $total) ${f64(0)}))`;
  const takeStep = (): string => `(if (local.get $limit) (then ${choices.fireOne()}
    (local.set $taken (i32.add (local.get $taken) ${i32(1)}))
    (local.set $flags (i32.mul (i32.eqz (local.get $changed)) ${i32(UNCHANGED)}))))`;
  program.text.define(
    '(export "walk") (param $watched i32) (param $limit i32) (result i32)',
    `(loop $steps
      ${steps ? takeStep() : ""}
      ${choices.survey}
      (local.get $flags) ${bits.join(" ")} (local.set $flags)
      (br_if $steps (i32.and (i32.lt_s (local.get $taken) (local.get $limit)) (i32.eqz (i32.and (local.get $flags) (local.get $watched))))))
    (f64.store ${i32(frame + FRAME.rate)} ${chain.kind === "ctmc" ? rate : f64(1)})
    (i32.store ${i32(frame + FRAME.taken)} (local.get $taken))
    (local.get $flags)`,
  );
  program.text.define(
    '(export "listBranches") (param $to i32) (result i32)',
    `(local.set $stream (local.get $to)) ${lists ? choices.listAll() : ""} (local.get $stream)`,
  );
  const answers = observations.map(
    (value, index) => `(if (i32.eq (local.get $index) ${i32(index)}) (then (return ${program.real(value)})))`,
  );
  program.text.define('(export "observe") (param $index i32) (result f64)', `${answers.join("\n")} (unreachable)`);
}
