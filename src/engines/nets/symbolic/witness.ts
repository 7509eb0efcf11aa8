// Runs from saturated sets, which hold no distances. The search retraces saturation along one marking: on each level it
// repeats the firings until the marking appears, steps back over the one that brought it, and asks the level below for
// the part in between. That costs about as much as saturation, whereas breadth-first layers can be far larger.
import type { Slices } from "../inquiry.js";
import type { Firing, Marking, Net, Run } from "../net.js";
import { fire } from "../replay.js";
import { EMPTY, type Node } from "./diagrams.js";
import { type Case, casesOn, countAfter, IDENTITY, type Relation } from "./relations.js";
import type { StateSpace } from "./space.js";

/** Markings that came to one count of a level: as they came, and closed under the levels below. */
interface Arrival {
  tokens: number;
  fresh: Node;
  closed: Node;
  /** The firing that brought them, unless they were there from the start. */
  cause?: { transition: number; by: Case; tokens: number; set: Node };
}

/** A run to a marking of a set of reachable ones. It never repeats a marking, but need not be shortest. */
export async function* runInto(space: StateSpace, set: Node): Slices<Run> {
  const tracer = new Tracer(space, nearestIn(space, set));
  yield* tracer.traceBack(space.top, space.initial);
  return { firings: withoutLoops(space.net, tracer.steps.reverse()) };
}

class Tracer {
  /** From the last step backwards, each with the marking that it leads to. */
  readonly steps: { transition: number; after: Marking }[] = [];

  /** `tokens`, by level, is the marking that the steps so far start from. */
  constructor(
    private readonly space: StateSpace,
    private readonly tokens: number[],
  ) {}

  // Steps back, by transitions up to this level, until the marking's part up to this level lies in `origin`.
  async *traceBack(level: number, origin: Node): Slices {
    if (this.liesIn(origin, level)) return;
    // Leaves the stack, since each level waits for the next.
    await undefined;
    const arrivals = yield* this.arrivalsFrom(level, origin);
    for (;;) {
      const { fresh, cause } = arrivals.find((arrival) => this.isAmong(arrival, level))!;
      yield* this.traceBack(level - 1, fresh);
      if (!cause) return;
      this.steps.push({ transition: cause.transition, after: this.space.levels.map((each) => this.tokens[each]) });
      this.tokens[level] = cause.tokens;
      this.undo(cause.by.next, level - 1, cause.set, new Set());
    }
  }

  // Saturates one level, oldest arrivals first, until the marking appears.
  private async *arrivalsFrom(level: number, origin: Node): Slices<Arrival[]> {
    const { diagrams, transitions, transitionsOn } = this.space;
    const edges = diagrams.edgesOf(origin).slice();
    const waiting: Omit<Arrival, "closed">[] = [];
    for (let at = 0; at < edges.length; at += 2) waiting.push({ tokens: edges[at], fresh: edges[at + 1] });
    const arrivals: Arrival[] = [];
    const reached = new Map<number, Node>();
    while (waiting.length > 0) {
      const changed = new Set<number>();
      for (const { tokens, fresh, cause } of waiting.splice(0)) {
        const known = reached.get(tokens) ?? EMPTY;
        const arrival = { tokens, fresh, cause, closed: yield* diagrams.saturate(level - 1, fresh) };
        if (this.isAmong(arrival, level)) return [...arrivals, arrival];
        reached.set(tokens, yield* diagrams.combine("union", known, arrival.closed));
        if (reached.get(tokens) === known) continue;
        arrivals.push(arrival);
        changed.add(tokens);
      }
      for (const tokens of changed) {
        const set = reached.get(tokens)!;
        for (const transition of transitionsOn[level]) {
          for (const by of transitions[transition].cases.filter(
            ({ least, most }) => tokens >= least && tokens <= most,
          )) {
            const fresh = yield* diagrams.image(level - 1, by.next, set);
            if (fresh !== EMPTY)
              waiting.push({ tokens: countAfter(by, tokens), fresh, cause: { transition, by, tokens, set } });
          }
        }
      }
    }
    throw new Error("a marking of the state space has no run");
  }

  private isAmong({ tokens, closed }: Arrival, level: number): boolean {
    return tokens === this.tokens[level] && this.liesIn(closed, level - 1);
  }

  private liesIn(set: Node, top: number): boolean {
    let node = set;
    for (let level = top; level > 0 && node !== EMPTY; level--)
      node = this.space.diagrams.childOf(node, this.tokens[level]);
    return node !== EMPTY;
  }

  // Changes the marking up to this level into one of the set that the relation takes to it, if there is one.
  private undo(relation: Relation, level: number, set: Node, tried: Set<string>): boolean {
    if (relation === IDENTITY) return this.liesIn(set, level);
    const key = `${relation.id} ${set}`;
    if (tried.has(key)) return false;
    tried.add(key);
    const edges = this.space.diagrams.edgesOf(set);
    for (const each of casesOn(level, relation)) {
      for (let at = 0; at < edges.length; at += 2) {
        const tokens = edges[at];
        const fits = tokens >= each.least && tokens <= each.most && countAfter(each, tokens) === this.tokens[level];
        if (!fits || !this.undo(each.next, level - 1, edges[at + 1], tried)) continue;
        this.tokens[level] = tokens;
        return true;
      }
    }
    return false;
  }
}

// The marking of the set, by level, that differs from the initial one by the fewest tokens.
function nearestIn(space: StateSpace, set: Node): number[] {
  const tokens = space.byLevel(space.net.initial);
  const best = new Map<Node, { distance: number; tokens: number; child: Node }>();
  const distanceOf = (node: Node, level: number): number => {
    if (level === 0) return 0;
    if (best.has(node)) return best.get(node)!.distance;
    const edges = space.diagrams.edgesOf(node);
    let choice = { distance: Infinity, tokens: 0, child: EMPTY };
    for (let at = 0; at < edges.length; at += 2) {
      const distance = Math.abs(edges[at] - tokens[level]) + distanceOf(edges[at + 1], level - 1);
      if (distance < choice.distance) choice = { distance, tokens: edges[at], child: edges[at + 1] };
    }
    best.set(node, choice);
    return choice.distance;
  };
  distanceOf(set, space.top);
  for (let level = space.top, node = set; level > 0; level--)
    ({ tokens: tokens[level], child: node } = best.get(node)!);
  return tokens;
}

function withoutLoops(net: Net, steps: Tracer["steps"]): Firing[] {
  const lastVisit = new Map(steps.map(({ after }, index) => [String(after), index]));
  const firings: Firing[] = [];
  let marking = net.initial;
  for (let index = (lastVisit.get(String(marking)) ?? -1) + 1; index < steps.length;) {
    const { transition, after } = steps[index];
    const unchosen = fire(net, marking, { transition });
    const outputs = net.transitions[transition].orSplit?.filter((place) => after[place] > unchosen[place]);
    firings.push({ transition, ...(outputs && { outputs }) });
    marking = after;
    index = lastVisit.get(String(after))! + 1;
  }
  return firings;
}
