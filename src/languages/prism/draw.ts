// A small chain as the graph of its states.
import { InputError, LimitReached } from "../../base/errors.js";
import type { Graph, GraphEdge, GraphNode } from "../../base/figure.js";
import type { Chain } from "../../engines/chains/chain.js";
import { StateSpace } from "../../engines/chains/exact/state-space.js";
import { initialStates } from "../../engines/chains/initial.js";
import type { Context } from "../../runtime/platform.js";

/** A larger graph tells a reader nothing. */
const MOST_DRAWN = { mostStates: 60, mostEdges: 240 };

/** Draws nothing where there is no one chain, as in a sweep, or it has a fault. The task itself tells those. */
export async function drawChain(lowered: () => Promise<Chain>, context: Context): Promise<Graph[]> {
  const empty: Graph = { kind: "graph", title: "States", nodes: [], edges: [] };
  let space: StateSpace | undefined;
  try {
    const chain = await lowered();
    space = await StateSpace.build(chain, { starts: initialStates(chain, context.budget), ...MOST_DRAWN }, context);
    const remark = `Arrows carry ${chain.kind === "ctmc" ? "rates" : "probabilities"}, and a token marks the start.`;
    return [{ ...empty, nodes: nodesOf(space), edges: edgesOf(space), remark }];
  } catch (error) {
    if (!(error instanceof InputError || error instanceof LimitReached)) throw error;
    const remark = `A chain is drawn up to ${MOST_DRAWN.mostStates} states and ${MOST_DRAWN.mostEdges} transitions.`;
    return error instanceof LimitReached && error.limit === "size" ? [{ ...empty, remark }] : [];
  } finally {
    space?.matrix.close();
  }
}

function nodesOf(space: StateSpace): GraphNode[] {
  const labels = space.chain.labels.map(({ name, value }) => ({ name, holds: space.where(value) }));
  return Array.from({ length: space.matrix.states }, (_, state) => ({
    id: String(state),
    shape: "state",
    label: space
      .valuesOf(state)
      .map((pair) => pair.join("="))
      .join(", "),
    note: labels.flatMap(({ name, holds }) => (holds[state] ? name : [])).join(", ") || undefined,
    tokens: state < space.starts.length ? 1 : undefined,
  }));
}

/** Without the loops of states that are never left. */
function edgesOf({ chain, matrix }: StateSpace): GraphEdge[] {
  const { rowStarts, targets, probabilities, rates } = matrix.rows;
  const edges: GraphEdge[] = [];
  for (let state = 0; state < matrix.states; state++) {
    for (let edge = rowStarts[state]; edge < rowStarts[state + 1]; edge++) {
      if (targets[edge] === state && probabilities[edge] === 1) continue;
      const weight = probabilities[edge] * (chain.kind === "ctmc" ? rates[state] : 1);
      edges.push({ from: String(state), to: String(targets[edge]), label: String(Number(weight.toPrecision(3))) });
    }
  }
  return edges;
}
