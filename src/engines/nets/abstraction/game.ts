// Proves that a target stays reachable, as a game: we pick sure moves, and the hidden counts pick their outcomes.
import type { Slices } from "../inquiry.js";
import type { Net } from "../net.js";
import { type AbstractGraph, trendOn } from "./graph.js";

/**
 * A state is won if the target can be reached from every marking that it stands for. That is so if a move has only won
 * outcomes. It is also so, by induction on a place's count, within a region in which we can always force a win or a
 * decrease of that count by moves that never raise it.
 */
export async function* winsEverywhere(
  net: Net,
  graph: AbstractGraph,
  targets: boolean[],
  many: number,
): Slices<boolean> {
  const { markings, moves } = graph;
  const game = new Game(graph);
  const saturated = [...net.places.keys()].filter((place) => markings.some((marking) => marking[place] === many));
  let won = game.attractor(targets, () => true);
  for (let before = -1; before < count(won) && count(won) < markings.length;) {
    before = count(won);
    for (const place of saturated) {
      const trend = trendOn(net, place);
      const trends = moves.map(({ from, firing }) => trend(markings[from], firing));
      won = game.attractor(yield* game.drainingRegion(won, trends), () => true);
      if (count(won) === markings.length) return true;
    }
  }
  return count(won) === markings.length;
}

const count = (states: boolean[]): number => states.reduce((sum, member) => sum + Number(member), 0);

const MOVES_PER_SLICE = 200_000;

class Game {
  /** For each state, the moves that may lead to it. */
  private readonly arrivals: number[][];
  private unpaused = 0;

  constructor(private readonly graph: AbstractGraph) {
    this.arrivals = graph.markings.map(() => []);
    graph.moves.forEach(({ outcomes }, move) => outcomes.forEach((state) => this.arrivals[state].push(move)));
  }

  /** The states from which allowed moves force the way into `goal`. */
  attractor(goal: boolean[], isAllowed: (move: number) => boolean): boolean[] {
    const { moves } = this.graph;
    const inside = goal.slice();
    const outstanding = moves.map(({ outcomes }) => outcomes.length);
    const agenda = [...inside.keys()].filter((state) => inside[state]);
    for (const state of agenda) {
      for (const move of this.arrivals[state]) {
        const { from } = moves[move];
        if (--outstanding[move] > 0 || inside[from] || !isAllowed(move)) continue;
        inside[from] = true;
        agenda.push(from);
      }
    }
    return inside;
  }

  /** The largest region from which moves that never raise a count force a win, or a decrease that stays in the region. */
  async *drainingRegion(won: boolean[], trends: number[]): Slices<boolean[]> {
    const { moves } = this.graph;
    for (let region = won.map(() => true); ;) {
      const progress = won.slice();
      moves.forEach(({ from, outcomes }, move) => {
        if (trends[move] < 0 && outcomes.every((state) => region[state])) progress[from] = true;
      });
      const smaller = this.attractor(progress, (move) => trends[move] <= 0);
      if (count(smaller) === count(region)) return region;
      region = smaller;
      this.unpaused += moves.length;
      if (this.unpaused < MOVES_PER_SLICE) continue;
      this.unpaused = 0;
      yield undefined;
    }
  }
}
