// Alur and Dill's region graph, written plainly. A region is held as one of its valuations: the fractions are 0 or
// multiples of 1/8, in their order. A third clock belongs to the question.
import { LARGEST } from "./random-automata.js";

const STEP = 1 / 8;
const OWN = 2;
const COMPARE = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  "==": (a, b) => a === b,
  ">=": (a, b) => a >= b,
  ">": (a, b) => a > b,
};

export function holds(condition, state) {
  if (typeof condition === "function") return condition(state);
  if ("at" in condition) return state.at[0] === condition.at;
  if ("flag" in condition) return state.flag === condition.flag;
  if ("not" in condition) return !holds(condition.not, state);
  if ("and" in condition) return condition.and.every((each) => holds(each, state));
  if ("or" in condition) return condition.or.some((each) => holds(each, state));
  return COMPARE[condition.comparison](
    state.clocks[condition.clock] - (state.clocks[condition.minus] ?? 0),
    condition.bound,
  );
}

const keyOf = ({ key }) => key;

function closure(starts, next) {
  const states = new Map(starts.map((state) => [state.key, state]));
  for (const state of states.values()) for (const target of next(state)) states.set(target.key, target);
  return [...states.values()];
}

export class Regions {
  constructor(network, largest = LARGEST) {
    Object.assign(this, { network, largest });
    this.initial = this.state(
      network.map(() => 0),
      0,
      [0, 0, Infinity],
    );
  }

  get reachable() {
    return (this.found ??= closure([this.initial], (state) => this.successors(state)));
  }

  state(at, flag, values) {
    const capped = values.map((value) => (value > this.largest ? Infinity : value));
    const fractions = [...new Set([0, ...capped.filter(Number.isFinite).map((value) => value % 1)])].sort();
    const clocks = capped.map((value) =>
      value === Infinity ? value : Math.floor(value) + STEP * fractions.indexOf(value % 1),
    );
    const state = { at, flag, clocks, key: `${at} ${flag} ${clocks}` };
    return this.places(state).every(({ invariant }) => holds({ and: invariant }, state)) ? state : undefined;
  }

  places({ at }) {
    return at.map((location, process) => this.network[process].locations[location]);
  }

  /** The lists of edges whose guards hold and that fire together. */
  moves(state) {
    const offers = this.network.map(({ edges }, process) =>
      edges
        .filter(
          ({ from, guard, needs = state.flag }) =>
            from === state.at[process] && needs === state.flag && holds({ and: guard }, state),
        )
        .map((edge) => ({ ...edge, process, name: `${process} ${edges.indexOf(edge)}` })),
    );
    return offers.flat().flatMap((edge) => {
      if (!edge.sync?.endsWith("!")) return edge.sync ? [] : [[edge]];
      const partners = (offers[1 - edge.process] ?? []).filter(({ sync }) => sync === edge.sync.replace("!", "?"));
      return partners.length === 0 && edge.sync === "b!" ? [[edge]] : partners.map((partner) => [edge, partner]);
    });
  }

  actions(state) {
    return this.steps(state).map(({ target }) => target);
  }

  steps(state) {
    const committed = this.places(state).map(({ kind }) => kind === "committed");
    const allowed = this.moves(state).filter(
      (move) => !committed.includes(true) || move.some(({ process }) => committed[process]),
    );
    return allowed.flatMap((move) => {
      const at = state.at.map((location, process) => move.find((edge) => edge.process === process)?.to ?? location);
      const flag = move.reduce((value, { sets }) => sets ?? value, state.flag);
      const clocks = state.clocks.map((value, clock) =>
        move.reduce((last, { resets }) => resets[clock] ?? last, value),
      );
      const target = this.state(at, flag, clocks);
      return target ? [{ target, edges: move.map(({ name }) => name) }] : [];
    });
  }

  mayDelay(state) {
    return (
      this.places(state).every(({ kind }) => kind === "plain") && !this.moves(state).some(([{ sync }]) => sync === "u!")
    );
  }

  delayed(state) {
    if (!this.mayDelay(state)) return [];
    const fractions = state.clocks.filter(Number.isFinite).map((value) => value % 1);
    const delay = fractions.includes(0) ? STEP / 2 : 1 - Math.max(0, ...fractions);
    return [
      this.state(
        state.at,
        state.flag,
        state.clocks.map((value) => value + delay),
      ) ?? [],
    ].flat();
  }

  successors(state) {
    return [...this.actions(state), ...this.delayed(state)];
  }

  isDeadlock(state) {
    return closure([state], (each) => this.delayed(each)).every((each) => this.actions(each).length === 0);
  }

  withOwnClock({ at, flag, clocks }) {
    return this.state(at, flag, clocks.with(OWN, 0));
  }

  /** The states that runs from `starts` reach while a condition holds. */
  within(starts, condition) {
    const kept = (states) => states.filter((state) => holds(condition, state));
    return closure(kept(starts), (state) => kept(this.successors(state)));
  }

  /** Whether a maximal run from one of `starts` keeps to a condition. Zeno runs count. */
  canStay(starts, condition) {
    const ends = (state) => this.successors(state).length === 0;
    return (
      this.largestSet(
        this.within(starts, condition),
        (state, keys) => ends(state) || this.successors(state).some(({ key }) => keys.has(key)),
      ).length > 0
    );
  }

  /** As `canStay`, but an endless run must let time grow without bound. */
  canStayAsTimePasses(starts, condition) {
    const ticks = (state) => (state.clocks[OWN] >= 1 ? [this.withOwnClock(state)] : []);
    const next = (state) => [...this.successors(state), ...ticks(state)].filter((each) => holds(condition, each));
    const all = closure(
      starts.filter((state) => holds(condition, state)).map((state) => this.withOwnClock(state)),
      next,
    );
    if (all.some((state) => this.successors(state).length === 0)) return true;
    const targets = new Map(all.map((state) => [state.key, next(state)]));
    const ticksAgain = (state, keys) =>
      closure([state], ({ key }) => targets.get(key)).some((each) => ticks(each).some(({ key }) => keys.has(key)));
    return (
      this.largestSet(
        all.filter(({ clocks }) => clocks[OWN] === 0),
        ticksAgain,
      ).length > 0
    );
  }

  /** As `canStay`, but the run must take each edge that, again and again, it can take now or after a delay. */
  canStayFairly(starts, condition) {
    const states = this.within(starts, condition);
    const kept = (all) => all.filter((state) => holds(condition, state));
    const waits = (state) => closure([state], (each) => kept(this.delayed(each)));
    const possible = (state) => waits(state).flatMap((each) => this.steps(each).flatMap(({ edges }) => edges));
    const arcs = new Map(
      states.map((state) => [
        state.key,
        [...this.steps(state), ...this.delayed(state).map((target) => ({ target, edges: [] }))],
      ]),
    );
    const hasFairCycle = (candidates) => {
      const left = new Set(candidates.map(({ key }) => key));
      const inside = ({ key }) => arcs.get(key).filter(({ target }) => left.has(target.key));
      const after = (state) => inside(state).map(({ target }) => target);
      const future = new Map(candidates.map((each) => [each.key, new Set(closure(after(each), after).map(keyOf))]));
      return candidates.some((root) => {
        const part = candidates.filter(({ key }) => future.get(root.key).has(key) && future.get(key).has(root.key));
        if (part[0] !== root) return false;
        const own = part.flatMap(inside).filter(({ target }) => future.get(target.key).has(root.key));
        const taken = new Set(own.flatMap(({ edges }) => edges));
        const fair = part.filter((state) => possible(state).every((edge) => taken.has(edge)));
        return fair.length === part.length || hasFairCycle(fair);
      });
    };
    return states.some(({ key }) => arcs.get(key).length === 0) || hasFairCycle(states);
  }

  canStayBeyond(starts, condition, time) {
    return this.within(
      starts.map((state) => this.withOwnClock(state)),
      condition,
    ).some(({ clocks }) => clocks[OWN] > time);
  }

  largestSet(states, stays) {
    const keys = new Set(states.map(({ key }) => key));
    const kept = states.filter((state) => stays(state, keys));
    return kept.length === states.length ? kept : this.largestSet(kept, stays);
  }
}

/** The same moves on exact clock values, for following a witness. */
export class Valuations extends Regions {
  state(at, flag, values) {
    const state = { at, flag, clocks: values.map((value) => Math.round(value * 1e6) / 1e6) };
    return this.places(state).every(({ invariant }) => holds({ and: invariant }, state)) ? state : undefined;
  }

  /** The states in which a witness can end, if each step is taken at its time and leads to its locations. */
  follow({ steps }) {
    let [states, now] = [[this.initial], 0];
    for (const { label, time, values } of steps) {
      const waited = states
        .filter((state) => time === now || (time > now && this.mayDelay(state)))
        .flatMap(
          ({ at, flag, clocks }) =>
            this.state(
              at,
              flag,
              clocks.map((value) => value + time - now),
            ) ?? [],
        );
      const matches = ({ at, flag }) =>
        flag === values.v && at.every((location, process) => values[`P${process}`] === `l${location}`);
      states = label === "time passes" ? waited : waited.flatMap((state) => this.actions(state)).filter(matches);
      now = time;
    }
    return states;
  }
}
