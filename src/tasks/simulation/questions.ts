// What `simulate` is asked, from its options.
import { InputError, resultOfFailure } from "../../base/errors.js";
import { checkConfidence, checkCount, checkPositive } from "../../base/option-checks.js";
import type { Result } from "../../base/report.js";
import { counted } from "../../base/wording.js";
import { DEFAULT_CONFIDENCE } from "../../engines/chains/options.js";
import type { Study } from "../../engines/simulation/estimation/study.js";
import { DEFAULT_MAX_STEPS, DEFAULT_STEPS } from "../../engines/simulation/options.js";
import type { Estimand, QueryProgram } from "../../engines/simulation/query.js";
import { QueryReader } from "../../languages/multiquatex/index.js";
import type { CheckObservation } from "../../languages/multiquatex/resolve.js";
import type { Options } from "../../languages/options.js";
import type { Subject } from "./subject.js";

/** Each run has a seed of 31 bits to itself. */
const MOST_RUNS = 2 ** 30;
const RUNS_WITHOUT_QUERY = 100;

export interface Questions {
  program: QueryProgram;
  estimands: Estimand[];
  /** The estimands and the refused properties, in the order asked. */
  asked: (Estimand | Result)[];
}

const hasQuery = ({ property, properties }: Options): boolean => Boolean(property?.length) || properties !== undefined;

export function questionsOf(options: Options, usual: string[], checkObservation: CheckObservation): Questions {
  const { property = [], properties, steps = DEFAULT_STEPS } = options;
  const reader = new QueryReader(checkObservation);
  let asked: Questions["asked"] = [];
  try {
    if (properties !== undefined && property.length > 0) reader.share(properties);
    else if (properties !== undefined) asked = reader.read(properties);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`in the queries: ${error.message}`, error.problem) : error;
  }
  for (const text of hasQuery(options) ? property : usual.map((name) => `E[ at(${steps}, "${name}") ]`)) {
    try {
      const estimands = reader.read(text);
      asked = asked.concat(estimands.length === 1 ? [{ ...estimands[0], property: text }] : estimands);
    } catch (error) {
      asked.push(resultOfFailure(text, error));
    }
  }
  return { program: reader.program, estimands: asked.filter((each) => "entry" in each), asked };
}

export function checkOptions(options: Options & { effect?: number }): void {
  const { samples, maxSamples, maxSteps, steps, confidence, width, effect, delta = [] } = options;
  checkCount("--samples", samples, MOST_RUNS);
  checkCount("--max-samples", maxSamples, MOST_RUNS);
  checkCount("--steps", steps);
  checkCount("--max-steps", maxSteps);
  checkConfidence(confidence);
  checkPositive("--width", width);
  checkPositive("--effect", effect);
  for (const each of [delta].flat()) checkPositive("--delta", each);
}

export function studyOf(subject: Subject, questions: Questions, options: Options, seed: number, stream: number): Study {
  const { confidence = DEFAULT_CONFIDENCE, width, maxSamples = MOST_RUNS, steps = 0 } = options;
  const deltas = [options.delta ?? (width === undefined ? [] : 2 * width)].flat();
  const means = questions.estimands.reduce((most, { mean }) => Math.max(most, mean + 1), 0);
  if (deltas.length > 1 && deltas.length !== means) {
    throw new InputError(`--delta has ${deltas.length} widths, but the queries have ${counted(means, "mean")}`);
  }
  return {
    simulation: subject.simulation,
    context: subject.context,
    program: questions.program,
    seed,
    stream,
    alpha: 1 - confidence,
    deltaOf: ({ mean }) => deltas[mean] ?? deltas[0],
    samples: options.samples ?? (hasQuery(options) || deltas.length > 0 ? undefined : RUNS_WITHOUT_QUERY),
    maxSamples,
    stepLimit: options.maxSteps ?? Math.max(DEFAULT_MAX_STEPS, steps),
    spent: { runs: 0, steps: 0 },
  };
}
