// Whether a model can complete at all. If it cannot, no trace has an alignment.
import type { Result } from "../../../base/report.js";
import { listed, quoted } from "../../../base/wording.js";
import type { Context } from "../../../runtime/platform.js";
import { Aligner } from "./aligner.js";
import { type AlignmentModel, isAligned } from "./alignment.js";
import { ANY_COUNT, BALANCE } from "./structure.js";

export interface Reachability extends Pick<Result, "verdict" | "reason" | "method"> {
  /** The fewest visible firings that complete the model: the cost of the empty trace. */
  shortestRun?: number;
}

const LARGEST_SCALE = 1000;

export async function settleReachability(
  model: AlignmentModel,
  mostStates: number,
  context: Context,
): Promise<Reachability> {
  const aligner = new Aligner(model, [], {}, context);
  try {
    const unmarkable = neverMarked(aligner);
    if (unmarkable) return { verdict: "violated", reason: unmarkable, method: "the net's structure" };
    const { equation } = await aligner.open();
    const weights = equation.allows(0) ? equation.refutation() : undefined;
    const imbalance =
      weights &&
      (refute(aligner, weights) ??
        refute(
          aligner,
          weights.map((weight) => -weight),
        ));
    if (imbalance) return { verdict: "violated", reason: imbalance, method: "the marking equation" };
    // A refutation that exact arithmetic does not confirm must not cut the search short.
    const replay = await aligner.align(new Int32Array(0), weights ? "dijkstra" : "auto", mostStates);
    if (isAligned(replay)) return { verdict: "holds", shortestRun: replay.cost };
    if (replay.limit !== "none") return { verdict: "unknown", reason: replay.reason };
    const reason = "every run gets stuck, or reaches a marking from which the marking equation has no solution";
    return { verdict: "violated", reason, method: "exhaustive search" };
  } finally {
    aligner.close();
  }
}

function neverMarked({ model: { net }, structure: { final, footprints, dead } }: Aligner): string | undefined {
  const raised = new Set(footprints.flatMap((footprint, transition) => (dead.has(transition) ? [] : footprint.raised)));
  const place = final.findIndex((wanted, each) => wanted > net.initial[each] && !raised.has(each));
  return place < 0 ? undefined : `no transition that can ever fire adds a token to ${quoted(net.places[place].name)}`;
}

/** Checks in whole numbers that no firing raises a weighted sum of tokens which would have to rise (Farkas). */
function refute({ model: { net }, structure }: Aligner, fractions: number[]): string | undefined {
  const { final, balance, footprints, dead } = structure;
  const weights = wholeMultipleOf(fractions);
  const mayWeigh = (weight: number, place: number): boolean =>
    weight === 0 ||
    (weight > 0 ? balance[place] !== BALANCE.unknown : balance[place] === BALANCE.exact && final[place] !== ANY_COUNT);
  if (!weights?.every(mayWeigh)) return undefined;
  const sumOver = (counts: Iterable<[number, number]>): number =>
    [...counts].reduce((sum, [place, count]) => sum + weights[place] * count, 0);
  const [start, end] = [net.initial, final.map((wanted) => Math.max(0, wanted))].map((marking) =>
    sumOver(marking.entries()),
  );
  if (end <= start || footprints.some(({ effect }, index) => !dead.has(index) && sumOver(effect) > 0)) return undefined;
  const side = (sign: number): string =>
    listed(
      weights.flatMap((weight, place) =>
        weight * sign > 0 ? `${weight * sign > 1 ? `${weight * sign} × ` : ""}${quoted(net.places[place].name)}` : [],
      ),
    );
  const [plus, minus] = [side(1), side(-1)];
  if (!plus)
    return `no firing lowers the number of tokens on ${minus}, which starts at ${-start} and must end at ${0 - end}`;
  const sum = `the number of tokens on ${plus}${minus && `, less those on ${minus}`}`;
  return `no firing raises ${sum}, which starts at ${start} and must reach ${end}`;
}

function wholeMultipleOf(fractions: number[]): number[] | undefined {
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < 1e-6;
  for (let scale = 1; scale <= LARGEST_SCALE; scale++) {
    if (fractions.every((value) => isWhole(value * scale))) return fractions.map((value) => Math.round(value * scale));
  }
  return undefined;
}
