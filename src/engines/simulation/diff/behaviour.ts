// What a log or a model does, as the edges of a graph.

/** The nodes that every graph may have. */
export const START = 0;
export const END = 1;
export const STUCK = 2;

/** Numbers the nodes of the graphs that are compared. */
export class Nodes {
  readonly names = ["(start)", "(end)", "deadlock"];
  private readonly numbers = new Map<string, number>();

  numberOf(name: string): number {
    if (!this.numbers.has(name)) this.numbers.set(name, this.names.push(name) - 1);
    return this.numbers.get(name)!;
  }
}

export interface Link {
  from: number;
  to: number;
  /** The action, where the nodes are states. */
  action?: string;
}

export const keyOf = ({ from, to, action = "" }: Link): string => `${from} ${to} ${action}`;

/** An edge of a log, with the sums over cases that the variance of its probability needs. */
export interface Usage extends Link {
  count: number;
  /** The numbers of the cases that take it. */
  cases: number[];
  /** The sums of its count in a case times itself, and times the departures from its source in that case. */
  squares: number;
  products: number;
}

export interface Departures {
  count: number;
  cases: number;
  squares: number;
}

/** The way of one case, or of one component in it. `actions[N]` leads to `nodes[N]`. */
export interface Walk {
  nodes: number[];
  actions?: string[];
}

/** Counts the edges of a log, case by case. */
export class Behaviour {
  cases = 0;
  readonly edges = new Map<string, Usage>();
  readonly departures = new Map<number, Departures>();
  private readonly bySource: Map<number | string, Usage>[] = [];

  addCase(index: number, walks: Walk[]): void {
    const counts = new Map<Usage, number>();
    for (const { nodes, actions } of walks) {
      for (let position = 1; position < nodes.length; position++) {
        const edge = this.edge(nodes[position - 1], nodes[position], actions?.[position]);
        counts.set(edge, (counts.get(edge) ?? 0) + 1);
      }
    }
    const left = new Map<number, number>();
    for (const [{ from }, count] of counts) left.set(from, (left.get(from) ?? 0) + count);
    for (const [edge, count] of counts) {
      edge.count += count;
      edge.cases.push(index);
      edge.squares += count * count;
      edge.products += count * left.get(edge.from)!;
    }
    for (const [node, count] of left) {
      const sums = this.departures.get(node) ?? { count: 0, cases: 0, squares: 0 };
      this.departures.set(node, {
        count: sums.count + count,
        cases: sums.cases + 1,
        squares: sums.squares + count ** 2,
      });
    }
    this.cases++;
  }

  private edge(from: number, to: number, action: string | undefined): Usage {
    const row = (this.bySource[from] ??= new Map());
    const key = action === undefined ? to : `${to} ${action}`;
    let edge = row.get(key);
    if (!edge) {
      row.set(key, (edge = { from, to, action, count: 0, cases: [], squares: 0, products: 0 }));
      this.edges.set(keyOf(edge), edge);
    }
    return edge;
  }
}

/** The edges that a model allows. */
export interface Allowed {
  /** `share` is the least probability of an edge, where its source is left while it is enabled. */
  edges: (Link & { share?: number })[];
  /** Why there may be further edges. */
  incomplete?: string;
}
