// Answers queries from shared sample paths.
import type { Threshold } from "../../../base/expression.js";
import { cutOff, meanExceeds } from "../../../base/statistics/intervals.js";
import type { Context } from "../../../runtime/platform.js";
import { type Answer, type Example, reported } from "../answer.js";
import { type ChainOptions, DEFAULT_WIDTH } from "../options.js";
import { numberIn } from "../path-formula.js";
import { designOf, type FixedMethod, fixedMethod, intervalOf, type Outcomes } from "./fixed.js";
import type { SamplingPlan } from "./plan.js";
import { samplePaths, startSampler } from "./run.js";
import { BLOCK, HISTOGRAM_BINS, type Sampler } from "./sampler.js";
import { applyRules, sequentialRule } from "./sequential.js";
import type { Tally } from "./tally.js";
import { undecidedAdvice, verdictWithin } from "./verdict.js";

const LONGEST_EXAMPLE = 300;
/** The paths of a pilot sample are numbered beyond those of any other, so that the two are independent. */
const FIRST_PILOT_PATH = 2 ** 52;
const HIGHEST_VARIANCE_OF_A_TRIAL = 0.25;

/** An answer, with the paths behind it. */
interface Finding {
  answer: Answer;
  paths: number;
  undecided: number;
  firsts: Tally["firsts"];
}

/** `thresholds` has an entry for each of the plan's quantities. */
export async function estimate(
  plan: SamplingPlan,
  thresholds: (Threshold | undefined)[],
  options: ChainOptions,
  context: Context,
): Promise<{ answers: Answer[]; method: string }> {
  const isSequential =
    (options.method === "sprt" || options.method === "bayes") && !plan.quantities.some((each) => "reward" in each);
  const rules = isSequential && thresholds.map((threshold) => sequentialRule(threshold, options));
  const sampler = await startSampler(plan, context);
  try {
    const findings: Finding[] = rules
      ? (await applyRules(sampler, rules, context.budget)).map(({ answer, counts }) => ({ answer, ...counts }))
      : await estimateFixed(sampler, thresholds, options, context);
    const answers = findings.map(({ answer, paths, undecided, firsts }, index) => ({
      ...answer,
      details: { paths, ...(undecided > 0 && { undecided }), ...answer.details, seed: plan.seed },
      ...(options.examples && { examples: examplesOf(sampler, index, firsts) }),
    }));
    return { answers, method: sampler.space ? "sampling from alias tables" : "sampling the compiled model" };
  } finally {
    sampler.close();
  }
}

async function estimateFixed(
  sampler: Sampler,
  thresholds: (Threshold | undefined)[],
  options: ChainOptions,
  context: Context,
): Promise<Finding[]> {
  const kinds = sampler.plan.quantities.map((quantity, index) => ({
    isProbability: !("reward" in quantity),
    highest: sampler.highest[index],
  }));
  const methods = kinds.map((kind) => fixedMethod(options.method, kind));
  const needsPilot =
    options.width !== undefined &&
    kinds.some(({ isProbability }, index) => !isProbability && methods[index].isAsymptotic);
  if (needsPilot) await sampler.sample(FIRST_PILOT_PATH, BLOCK, context.budget);
  const pilot = needsPilot ? sampler.tallies() : undefined;
  const designs = kinds.map(({ isProbability }, index) => {
    // The default width means nothing on a reward's scale, so a reward then gets as many paths as a probability would.
    const method =
      isProbability || options.width !== undefined
        ? methods[index]
        : fixedMethod(undefined, { isProbability: true, highest: 1 });
    const variance = pilot && !isProbability ? pilot[index].moments.squares / (BLOCK - 1) : HIGHEST_VARIANCE_OF_A_TRIAL;
    return designOf(method, options, variance);
  });
  const wanted = Math.max(...designs.map((design) => design.paths), needsPilot && !options.samples ? BLOCK : 1);
  const { tallies, histograms, parts, limit } = await samplePaths(sampler, wanted, context);
  // One slow query may have held up the others, so the caller gives each its own time.
  if (limit && limit.limit !== "cancelled" && tallies.length > 1) throw limit;
  return tallies.map((tally, index) => {
    const planned = designs[index].alpha;
    const { alpha, confidence } = limit ? cutOff(planned, parts) : { alpha: planned, confidence: 1 - planned };
    const histogram = histograms.subarray(index * HISTOGRAM_BINS, (index + 1) * HISTOGRAM_BINS);
    let answer = answerOf(methods[index], tally, alpha, histogram, kinds[index]);
    if (answer.details) answer.details = { confidence: reported(confidence), ...answer.details };
    const threshold = thresholds[index];
    const isUnbounded = !options.method && methods[index].isAsymptotic && tally.infinite === 0;
    if (threshold)
      answer = isUnbounded ? withOneSidedVerdict(answer, threshold, tally, alpha) : withVerdict(answer, threshold);
    const blur = kinds[index].isProbability ? tally.undecided / tally.moments.count : tally.undecided && Infinity;
    const isTooWide = limit !== undefined || blur > (options.width ?? DEFAULT_WIDTH);
    if (isTooWide && answer.interval && (answer.verdict ?? "unknown") === "unknown") {
      const causes = [
        ...(limit ? [limit.message] : []),
        ...(tally.undecided > 0 ? [undecidedAdvice(tally.undecided)] : []),
      ];
      answer = { ...answer, verdict: "unknown", reason: `the interval is wider than was asked: ${causes.join("; ")}` };
    }
    return { answer, paths: tally.moments.count, ...tally };
  });
}

function answerOf(method: FixedMethod, tally: Tally, alpha: number, histogram: Float64Array, kind: Outcomes): Answer {
  if (tally.infinite > 0) return { value: "Infinity", method: "sampling: a path that can miss the goal" };
  const [low, high] = intervalOf(method, tally, alpha, histogram, kind);
  return {
    ...(tally.undecided === 0
      ? { value: reported(tally.sum / tally.moments.count) }
      : { reason: undecidedAdvice(tally.undecided) }),
    interval: [low, high < Infinity ? high : "Infinity"],
    method: `sampling: ${method.title}`,
    details: method.isAsymptotic ? { asymptotic: true } : {},
  };
}

function withVerdict(answer: Answer, threshold: Threshold): Answer {
  const [low, high] = (answer.interval ?? [Infinity, Infinity]).map(Number);
  const verdict = verdictWithin(threshold, low, high);
  const reason = answer.reason ?? "the threshold lies within the interval; sample more paths, or try --engine exact";
  return { verdict, ...answer, ...(verdict === "unknown" && { reason }) };
}

// Paths too rare to be drawn may earn any amount, so a sample can only show that such a reward is large.
function withOneSidedVerdict(answer: Answer, threshold: Threshold, { moments }: Tally, alpha: number): Answer {
  const isAbove = meanExceeds(moments, numberIn(threshold.value), alpha);
  const verdict = verdictWithin(threshold, isAbove ? Infinity : 0, Infinity);
  const reason =
    "the reward is not shown to be above the threshold, and rare paths may lift it there; " +
    "try --engine exact, or --method student to trust the interval";
  return { verdict, ...answer, ...(verdict === "unknown" && { reason }) };
}

function examplesOf(sampler: Sampler, index: number, firsts: Tally["firsts"]): Example[] {
  return [1, 0].flatMap((outcome) => {
    const path = firsts[outcome];
    if (path === undefined) return [];
    const { steps, isWhole } = sampler.replay(path, index, LONGEST_EXAMPLE);
    return [{ satisfies: outcome === 1, isWhole, witness: { steps, seed: sampler.plan.seed } }];
  });
}
