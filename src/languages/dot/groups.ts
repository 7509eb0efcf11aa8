// Graphviz makes an edge for each pair of `{a b} -> {c d}` or `a, b -> c, d`, and cannot be stopped while it does.

const TOKEN = /"(?:[^"\\]|\\[^])*"?|\/\*[^]*?(?:\*\/|$)|\/\/.*|->|[{}[\],;]|(?:[^\s{}[\],;"-]|-(?!>))+/g;

/** What is known at one depth of braces. */
interface Block {
  name?: string;
  /** The names mentioned inside it. */
  size: number;
  /** The size of the operand being read, and of the one before the last arrow. */
  operand: number;
  before: number;
  goesOn: boolean;
}

/** At least as many as the edges that the text writes between two groups of nodes. */
export function edgesBetweenGroups(text: string): number {
  const open = (name?: string): Block => ({ name, size: named.get(name) ?? 0, operand: 0, before: 0, goesOn: false });
  // A subgraph that is opened again still has its earlier nodes.
  const named = new Map<string | undefined, number>();
  const blocks = [open()];
  let edges = 0;
  const add = (block: Block, size: number): void => {
    if (!block.goesOn) block.before = block.operand = 0;
    const pairsOf = (operand: number): number => (operand > 1 && block.before > 1 ? operand * block.before : 0);
    edges += pairsOf(block.operand + size) - pairsOf(block.operand);
    block.operand += size;
    block.size += size;
    block.goesOn = false;
  };
  let inAttributes = false;
  let heading: { name?: string } | undefined;
  for (const [token] of text.matchAll(TOKEN)) {
    const block = blocks.at(-1)!;
    if (token === "[" || token === "]") inAttributes = token === "[";
    else if (inAttributes || /^(\/[*/]|;)/.test(token)) continue;
    else if (token === ",") block.goesOn = true;
    else if (token === "->") Object.assign(block, { before: block.operand, operand: 0, goesOn: true });
    else if (token.toLowerCase() === "subgraph") heading = {};
    else if (token === "{") {
      blocks.push(open(heading?.name));
      heading = undefined;
    } else if (token === "}" && blocks.length > 1) {
      blocks.pop();
      if (block.name !== undefined) named.set(block.name, block.size);
      add(blocks.at(-1)!, block.size);
    } else if (heading) heading.name = token.replaceAll('"', "");
    else add(block, 1);
  }
  return edges;
}
