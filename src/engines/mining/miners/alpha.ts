// The classic Alpha Miner (van der Aalst, Weijters and Maruster, 2004).
import type { Budget } from "../../../base/budget.js";
import { FollowsGraph, positionsAboveZero } from "../follows.js";
import type { Variants } from "../log.js";
import { CliqueFinder, type Relation } from "./graphs.js";
import { type MinedNet, NetDraft, SINK, SOURCE } from "./net-draft.js";

export async function mineAlpha({ activities, variants }: Variants, budget: Budget): Promise<MinedNet> {
  const graph = new FollowsGraph(activities.length, variants);
  const draft = new NetDraft();
  for (const name of activities) draft.connect(name, [], []);
  for (const activity of positionsAboveZero(graph.starts)) draft.connect(activities[activity], [SOURCE], []);
  for (const activity of positionsAboveZero(graph.ends)) draft.connect(activities[activity], [], [SINK]);
  for (const pair of await maximalPairs(graph, budget)) {
    const place = draft.addPlace();
    for (const vertex of pair) {
      if (vertex < graph.size) draft.connect(activities[vertex], [], [place]);
      else draft.connect(activities[vertex - graph.size], [place], []);
    }
  }
  return draft.finish();
}

/**
 * The maximal pairs (A, B) are the maximal cliques that have both sides, in a graph with two vertices for each
 * activity: N as a member of A, and N + size as a member of B. Each is found from its first vertex on either side.
 */
async function maximalPairs(graph: FollowsGraph, budget: Budget): Promise<number[][]> {
  const { size } = graph;
  const causes: Relation = (from, to) => graph.count(from, to) > 0 && graph.count(to, from) === 0;
  const unrelated: Relation = (left, right) => graph.count(left, right) === 0 && graph.count(right, left) === 0;
  const adjacent: Relation = (left, right) =>
    left < size === right < size
      ? unrelated(left % size, right % size)
      : causes(Math.min(left, right), Math.max(left, right) - size);
  const usable = graph.alphabet.filter((activity) => unrelated(activity, activity));
  const vertices = [...usable, ...usable.map((activity) => activity + size)];
  const finder = new CliqueFinder(adjacent, budget);
  for (const from of usable) {
    for (const to of usable.filter((other) => causes(from, other)).map((activity) => activity + size)) {
      const near = vertices.filter(
        (each) => each !== from && each !== to && adjacent(each, from) && adjacent(each, to),
      );
      const isLater = (vertex: number): boolean => vertex > (vertex < size ? from : to);
      finder.extend(
        [from, to],
        near.filter(isLater),
        near.filter((vertex) => !isLater(vertex)),
      );
    }
    await budget.pause();
  }
  return finder.cliques;
}
