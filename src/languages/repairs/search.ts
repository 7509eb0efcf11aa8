// Tries small changes to a model, checks each, and keeps those that are proved to remove a fault without adding one.
import { InputError, LimitReached } from "../../base/errors.js";
import type { Finding, Repair } from "../../base/report.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Context } from "../../runtime/platform.js";
import { type Assessment, assess, assessmentFrom, type Checked, isNoWorse, removes, SOUNDNESS } from "./assessment.js";

type AnyEdit = Repair["edits"][number];

/** What a modeller would call one change. It may take several edits. */
export interface Change<Edit> {
  description: string;
  edits: Edit[];
}

/** What a notation brings to the search. */
export interface Repairer<Model, Edit extends AnyEdit> {
  /** The properties, beside soundness, that a repair may restore and must not break. */
  properties: string[];
  /** The changes worth trying against a finding, the most likely first. */
  changesFor(model: Model, finding: Finding): Change<Edit>[];
  apply(model: Model, edits: Edit[]): Model;
  lower(model: Model): NetModel;
}

const MOST_CHANGES = 5;
const MOST_OFFERED = 3;
/** The search is bounded by counts and not by the clock, so that the same model always gets the same repairs. */
const MOST_CHECKS = 40;
const MOST_WORK = 400_000;
/** While tokens can pile up, a brief check proves little about any other change, and costs the most. */
const PILING_UP = ["split-in-loop", "unbounded"];

interface Attempt<Model, Edit> {
  model: Model;
  changes: Change<Edit>[];
  assessment: Assessment;
}

/** Adds repairs to the findings of one model's results, and gives the edits of the best. */
export async function addRepairs<Model, Edit extends AnyEdit>(
  model: Model,
  repairer: Repairer<Model, Edit>,
  checked: Checked,
  context: Context,
): Promise<Edit[] | undefined> {
  const properties = [...SOUNDNESS, ...repairer.properties];
  const symptoms = ["sound", "weakly-sound", "no-deadlock", ...properties];
  const violated = checked.results.filter(
    ({ property, verdict }) => verdict === "violated" && symptoms.includes(property),
  );
  if (violated.length === 0) return undefined;
  const search = new RepairSearch(repairer, properties, context);
  const { original, proved } = await search.run(model, assessmentFrom(checked, properties));
  if (!original) return undefined;
  const offered = new Set<Attempt<Model, Edit>>();
  for (const { property, findings = [] } of violated) {
    for (const finding of findings) {
      const fitting = shortlist(proved.filter(({ assessment }) => removes(original, assessment, property, finding)));
      if (fitting.length > 0) finding.repairs ??= fitting.map(repairOf);
      for (const attempt of fitting) offered.add(attempt);
    }
  }
  const [best] = [...offered].sort(
    (left, right) => left.assessment.faults - right.assessment.faults || bySize(left, right),
  );
  return best?.changes.flatMap(({ edits }) => edits);
}

const bySize = <Model, Edit>(left: Attempt<Model, Edit>, right: Attempt<Model, Edit>): number =>
  left.changes.length - right.changes.length;

/** The smallest first. A larger one is there only if it leaves fewer faults, and the one that leaves the fewest is last. */
function shortlist<Model, Edit>(attempts: Attempt<Model, Edit>[]): Attempt<Model, Edit>[] {
  const beats = (one: Attempt<Model, Edit>, other: Attempt<Model, Edit>): boolean => {
    const [size, faults] = [bySize(one, other), one.assessment.faults - other.assessment.faults];
    return size <= 0 && faults <= 0 && size + faults < 0;
  };
  const kept = attempts.filter((attempt) => !attempts.some((other) => beats(other, attempt))).sort(bySize);
  const best = kept.find((attempt) => bySize(attempt, kept.at(-1)!) === 0);
  return [...new Set([...kept.slice(0, MOST_OFFERED - 1), ...(best ? [best] : [])])];
}

function repairOf<Model, Edit extends AnyEdit>({ changes, assessment }: Attempt<Model, Edit>): Repair {
  return {
    description: changes.map(({ description }) => description).join(", and "),
    edits: changes.flatMap(({ edits }) => edits),
    sound: assessment.isSound,
  };
}

function isProgress(before: Assessment, after: Assessment): boolean {
  return after.findings.length < before.findings.length && after.faults < before.faults;
}

/** Best first: a change that removes its finding is followed up with changes against the next one. */
class RepairSearch<Model, Edit extends AnyEdit> {
  private original?: Assessment;
  private readonly proved: Attempt<Model, Edit>[] = [];
  private readonly agenda: Attempt<Model, Edit>[] = [];
  /** Attempts that leave the same faults as an earlier one of their size. They would most likely repeat its search, so they go last. */
  private readonly repeats: Attempt<Model, Edit>[] = [];
  private readonly outlooks = new Set<string>();
  private readonly tried = new Set<string>();
  private work = 0;

  constructor(
    private readonly repairer: Repairer<Model, Edit>,
    private readonly properties: string[],
    private readonly context: Context,
  ) {}

  async run(model: Model, known?: Assessment): Promise<{ original?: Assessment; proved: Attempt<Model, Edit>[] }> {
    this.context.budget.grantGrace();
    try {
      this.original = known ?? (await this.assess(model));
      this.agenda.push({ model, changes: [], assessment: this.original });
      while (this.cures === 0 && !this.isSpent) {
        const next = this.agenda.shift() ?? this.repeats.shift();
        if (!next) break;
        await this.extend(next);
      }
    } catch (error) {
      if (!(error instanceof LimitReached || error instanceof InputError)) throw error;
    }
    return { original: this.original, proved: this.proved };
  }

  private get cures(): number {
    return this.proved.filter(({ assessment }) => assessment.faults === 0).length;
  }

  private get isSpent(): boolean {
    return this.tried.size >= MOST_CHECKS || this.work > MOST_WORK;
  }

  private async extend(attempt: Attempt<Model, Edit>): Promise<void> {
    // Every finding of the model as drawn gets its chance. Further on, the order of changes does not matter.
    const isFirst = attempt.changes.length === 0;
    const { findings } = attempt.assessment;
    const urgency = ({ code }: Finding): number => Number(PILING_UP.includes(code));
    const targets = findings.toSorted((left, right) => urgency(right) - urgency(left));
    let pauses = false;
    for (const finding of targets.slice(0, isFirst ? MOST_OFFERED : 1)) {
      const waiting = this.agenda.length;
      for (const change of this.repairer.changesFor(attempt.model, finding)) {
        if (this.isSpent) break;
        const next = await this.tryChange(attempt, change, finding);
        if (this.cures >= (isFirst ? MOST_OFFERED - 1 : 1)) return;
        // One change is unlikely to cure several findings, so its rivals can wait until it has been followed up.
        pauses =
          !isFirst && findings.length > 1 && next !== undefined && isProgress(attempt.assessment, next.assessment);
        if (pauses) break;
      }
      if (this.cures > 0) return;
      pauses ||= isFirst && urgency(finding) > 0 && this.agenda.length > waiting;
      if (pauses) break;
    }
    // What has been tried is skipped when it goes on.
    if (pauses) this.agenda.push(attempt);
    this.agenda.sort((left, right) => left.assessment.faults - right.assessment.faults || bySize(right, left));
  }

  /** Gives the new attempt, if it is worth following up. */
  private async tryChange(
    from: Attempt<Model, Edit>,
    change: Change<Edit>,
    target: Finding,
  ): Promise<Attempt<Model, Edit> | undefined> {
    const changes = [...from.changes, change];
    const key = JSON.stringify(changes.map(({ edits }) => JSON.stringify(edits)).sort());
    if (this.tried.has(key)) return undefined;
    this.tried.add(key);
    const model = this.repairer.apply(from.model, change.edits);
    const assessment = await this.assess(model);
    const attempt = { model, changes, assessment };
    if (isNoWorse(this.original!, assessment)) this.proved.push(attempt);
    const persists = assessment.findings.some(({ message }) => message === target.message);
    if (persists || changes.length === MOST_CHANGES) return undefined;
    const outlook = JSON.stringify([
      changes.length,
      assessment.faults,
      assessment.findings.map(({ code, elements }) => [code, elements]),
    ]);
    (this.outlooks.has(outlook) ? this.repeats : this.agenda).push(attempt);
    this.outlooks.add(outlook);
    return attempt;
  }

  private async assess(model: Model): Promise<Assessment> {
    this.context.budget.check();
    const assessment = await assess(this.repairer.lower(model), this.properties, this.original, this.context);
    this.work += assessment.work;
    return assessment;
  }
}
