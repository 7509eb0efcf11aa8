// What the writers of timed notations share.
import { InputError, LimitReached } from "../../base/errors.js";
import { anyOf, type Expression } from "../../base/expression.js";
import type { Problem } from "../../base/report.js";
import { contains, valueIn } from "../../engines/timed/clauses.js";
import type { TimedModel, TimedSystem } from "../../engines/timed/model.js";
import type { ExportForm, Network } from "../../engines/timed/network.js";
import type { Context } from "../../runtime/platform.js";
import type { Contents } from "../notation.js";

const MOST_ZONES = 100_000;

export function timedModelOf(contents: Contents, title: string): Promise<TimedModel> {
  if (!contents.timed) throw new InputError(`only a timed model or a BPMN diagram can be written as ${title}`);
  return contents.timed();
}

/**
 * Refuses a system that can get where its export in this form would mislead. Returns a warning if a short
 * search cannot tell.
 */
export async function demandFaithful({ network }: TimedSystem, form: ExportForm, context: Context): Promise<Problem[]> {
  const { beyond = [] } = network;
  const misleading = beyond.filter(({ misleads }) => misleads.includes(form));
  if (misleading.length === 0) return [];
  const { withSearch } = await import("../../engines/timed/search.js");
  const inquiry = {
    network: { ...network, beyond: beyond.filter(({ misleads }) => !misleads.includes(form)) },
    goal: anyOf(misleading.map(({ condition }) => condition)),
    keeps: "reachability",
  } as const;
  let reached: Int32Array | undefined;
  try {
    await withSearch(inquiry, { ...context, effort: [], mostZones: MOST_ZONES }, (search) => {
      if (search.found) reached = search.stateOf(search.found).values;
      else search.demandComplete();
    });
  } catch (error) {
    if (!(error instanceof LimitReached || error instanceof InputError)) throw error;
    return [
      {
        message:
          "the export is true only while nothing timed holds two tokens at once and no channel overflows, which a short search could not show",
      },
    ];
  }
  const met = reached && misleading.find(({ condition }) => valueIn(condition, reached!));
  if (met) throw new LimitReached("size", met.reason);
  return [];
}

/** What a file for UPPAAL or TChecker rests on. */
export function assumptionsOf({ assumptions = [], countsZeno }: TimedSystem): string[] {
  const zeno =
    "runs with endlessly many steps in a bounded time count in the export, unless it is checked with --zeno ignore";
  return countsZeno ? assumptions : [...assumptions, zeno];
}

/** The invariants, conditions of urgency and guards of a network. */
export function conditionsIn({ automata }: Network): Expression[] {
  const ofLocations = automata.flatMap(({ locations }) =>
    locations.flatMap(({ invariant, urgent }) => [invariant, urgent]),
  );
  const guards = automata.flatMap(({ edges }) => edges.map(({ guard }) => guard));
  return [...ofLocations, ...guards].filter((condition) => condition !== undefined);
}

export function demandWholeTimes(network: Network, title: string): void {
  const isFraction = (node: Expression): boolean => node.kind === "literal" && !Number.isInteger(node.value);
  if (conditionsIn(network).some((condition) => contains(condition, isFraction))) {
    throw new InputError(`${title} takes only whole times; state them in a finer unit`);
  }
}
