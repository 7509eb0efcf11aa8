// Runs the chains of a sweep, here or as jobs.
import { LimitReached } from "../../base/errors.js";
import type { Expression } from "../../base/expression.js";
import type { Effort, Problem } from "../../base/report.js";
import type { Answer } from "../../engines/chains/answer.js";
import type { Chain } from "../../engines/chains/chain.js";
import type { Options } from "../../languages/options.js";
import type { Job } from "../../runtime/executor.js";
import type { Context } from "../../runtime/platform.js";
import { Engines } from "./engines.js";

/** Less work than this is done before workers would have started. */
const LEAST_MILLISECONDS_FOR_WORKERS = 500;

export interface ChainJob {
  chain: Chain;
  properties: Expression[];
  options: Options & { seed: number };
}

interface ChainOutput {
  answers: Answer[];
  effort: Effort[];
  warnings: Problem[];
}

/** The options that the engines read, which are plain data. */
export function portable(options: ChainJob["options"]): ChainJob["options"] {
  const { engine, samples, confidence, width, method, prior, pathLength, examples, seed } = options;
  return { engine, samples, confidence, width, method, prior, pathLength, examples, seed };
}

export async function answerChain({ chain, properties, options }: ChainJob, context: Context): Promise<ChainOutput> {
  const engines = new Engines(chain, options, context);
  try {
    return { answers: await engines.answer(properties), effort: engines.effort, warnings: engines.warnings };
  } finally {
    engines.close();
  }
}

/** The outputs of `count` jobs, in order. */
export async function* answerChains(
  count: number,
  jobFor: (index: number) => Promise<ChainJob>,
  context: Context,
): AsyncIterable<ChainOutput> {
  const { executor, budget } = context;
  let done = 0;
  const remaining = async function* (first: number): AsyncIterable<Job<ChainJob>> {
    for (let index = first; index < count; index++) yield { kind: "check-chain", input: await jobFor(index) };
  };
  for (let mayShare = executor.width > 1; done < count;) {
    const started = performance.now();
    yield await answerChain(await jobFor(done++), context);
    // The first chain also pays for loading the engines, so it says little about the others.
    const expected = done > 1 && count - done > 1 ? (performance.now() - started) * (count - done) : 0;
    if (!mayShare || expected < LEAST_MILLISECONDS_FOR_WORKERS) continue;
    mayShare = false;
    try {
      budget.restartClock();
      for await (const output of executor.run<ChainOutput>(remaining(done), context)) {
        done++;
        yield output;
        budget.restartClock();
      }
    } catch (error) {
      // A job of several properties may rightly outlast the limit for one. The rest then run here, each on its own clock.
      if (!(error instanceof LimitReached)) throw error;
    }
  }
}
