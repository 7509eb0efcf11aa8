// The properties of a model, as claims about goals.
import type { Passes } from "../../../base/budget.js";
import { InputError } from "../../../base/errors.js";
import { allOf, anyOf, type Expression, not } from "../../../base/expression.js";
import { atLeast, DEADLOCK, enabled } from "../conditions.js";
import type { Goal } from "../inquiry.js";
import type { Completion, NetModel, Obligation, Task } from "../model.js";
import { doomOf } from "./doom.js";

/** A part of a property, which holds when all its duties are met. */
export interface Claim {
  /** The common claims have their findings written by checking/findings.ts. A notation's own duties bring theirs. */
  kind: CommonClaim | "formula" | "notation";
  duties: Duty[];
  reportsAll?: boolean;
}

export interface Duty extends Omit<Obligation, "finding">, Partial<Pick<Obligation, "finding">> {
  /** The other duties imply this one. It is there to refute the claim sooner, or with a more telling run. */
  shortcut?: boolean;
  task?: Task;
}

type CommonClaim = keyof typeof commonDuties;

const reach = (target: Expression): Goal => ({ kind: "reach", target });
const recur = (target: Expression): Goal => ({ kind: "recur", target });
const never = (target: Expression): Duty => ({ goal: reach(target), expected: false });
const starts = (task: Task): Expression => anyOf(task.starts.map(enabled));

const commonDuties = {
  "option-to-complete": (claims: Claims): Duty[] => [
    claims.stuckMidway,
    { goal: recur(claims.completion.complete), expected: true },
  ],
  "proper-completion": (claims: Claims): Duty[] => [never(claims.completion.improper)],
  "can-end": (claims: Claims): Duty[] => [{ goal: reach(claims.completion.ended), expected: true }],
  "no-deadlock"(claims: Claims): Duty[] {
    const { completion } = claims.model;
    return completion ? [claims.stuckMidway, never(allOf([DEADLOCK, not(completion.complete)]))] : [never(DEADLOCK)];
  },
  "no-dead-tasks": ({ model }: Claims): Duty[] =>
    model.tasks.map((task) => ({ goal: reach(starts(task)), expected: true, task })),
  live: ({ model }: Claims): Duty[] => model.tasks.map((task) => ({ goal: recur(starts(task)), expected: true, task })),
  safe: ({ model }: Claims): Duty[] => [never(anyOf(model.net.places.map((_, place) => atLeast(place, 2))))],
};

const COMPOSITES: Record<string, CommonClaim[]> = {
  sound: ["option-to-complete", "proper-completion", "no-dead-tasks"],
  "weakly-sound": ["can-end", "proper-completion", "no-dead-tasks"],
};

/** The names of the properties that can be asked of a model. */
export function propertyNames(model: NetModel): string[] {
  return [
    ...new Set([
      ...Object.keys(COMPOSITES),
      ...Object.keys(commonDuties).filter((name) => name !== "can-end"),
      ...Object.keys(model.properties ?? {}),
    ]),
  ];
}

/** Makes each claim about a model once, so that the properties that share it share its goals. */
export class Claims {
  private readonly made = new Map<string, Claim>();
  private stuck?: Duty;

  constructor(readonly model: NetModel) {}

  get completion(): Completion {
    if (this.model.completion) return this.model.completion;
    throw new InputError("this net has no final marking and no sink, so it has no end to reach");
  }

  /** A deadlock before the end is signalled says more than one with work left over. */
  get stuckMidway(): Duty {
    const { ended, complete } = this.completion;
    return (this.stuck ??= { ...never(allOf([DEADLOCK, not(ended), not(complete)])), shortcut: true });
  }

  /** The claims of a named property. */
  *of(name: string): Passes<Claim[]> {
    const isOwn = Object.hasOwn(this.model.properties ?? {}, name);
    const parts = isOwn ? [name] : (COMPOSITES[name] ?? [name]);
    for (const part of parts) if (!this.made.has(part)) this.made.set(part, yield* this.make(part));
    return parts.map((part) => this.made.get(part)!);
  }

  private *make(name: string): Passes<Claim> {
    yield;
    const own = this.model.properties?.[name];
    if (own) return { kind: "notation", duties: own.obligations(), reportsAll: own.reportsAll };
    const kind = name as CommonClaim;
    const duties = commonDuties[kind](this);
    const doom = kind === "option-to-complete" && (yield* doomOf(this.model.net, this.completion));
    if (doom) duties.push({ ...never(doom), shortcut: true });
    return { kind, duties, reportsAll: kind === "no-dead-tasks" };
  }
}
