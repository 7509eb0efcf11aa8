// Directed graphs whose nodes are numbered by position, and given by their successors.

export function predecessorsOf(successors: number[][]): number[][] {
  const predecessors = successors.map((): number[] => []);
  successors.forEach((targets, node) => targets.forEach((target) => predecessors[target].push(node)));
  return predecessors;
}

/** A flag for each node that a path from one of `starts` leads to, those included. */
export function reachedFrom(starts: number[], successors: number[][]): Uint8Array {
  const reached = new Uint8Array(successors.length);
  const pending = [...starts];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (reached[node]) continue;
    reached[node] = 1;
    for (const next of successors[node]) pending.push(next);
  }
  return reached;
}

/**
 * A number for each node, which two nodes share if each leads to the other (Tarjan, without recursion). No edge leads to a
 * higher number.
 */
export function componentsOf(successors: number[][]): Int32Array {
  const components = new Int32Array(successors.length).fill(-1);
  const order = new Int32Array(successors.length);
  const lowest = new Int32Array(successors.length);
  const tried = new Int32Array(successors.length);
  const open: number[] = [];
  const path: number[] = [];
  let visited = 0;
  let found = 0;
  const enter = (node: number): void => {
    order[node] = lowest[node] = ++visited;
    open.push(node);
    path.push(node);
  };
  for (const root of successors.keys()) {
    if (order[root] === 0) enter(root);
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (tried[node] < successors[node].length) {
        const next = successors[node][tried[node]];
        if (order[next] === 0) {
          enter(next);
          continue;
        }
        if (components[next] < 0) lowest[node] = Math.min(lowest[node], lowest[next]);
        tried[node]++;
      } else {
        path.pop();
        if (lowest[node] !== order[node]) continue;
        while (components[node] < 0) components[open.pop()!] = found;
        found++;
      }
    }
  }
  return components;
}
