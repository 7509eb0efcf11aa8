// Numbers the locations of a template, and makes one transition of each way through a branch point.
import { InputError } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { limit } from "./limits.js";
import { hasNode, type Labels, type Reference, type TemplateSyntax } from "./syntax.js";

export interface Template extends Pick<
  TemplateSyntax,
  "kind" | "name" | "parameters" | "declarations" | "locations" | "at"
> {
  committed: Set<number>;
  urgent: Set<number>;
  initial: number;
  transitions: Transition[];
}

export type Transition = Labels & { from: number; to: number };

type Edge = TemplateSyntax["edges"][number];

export function templateOf({ branchPoints, committed, urgent, initial, edges, ...rest }: TemplateSyntax): Template {
  const numbers = new Map<string, number>();
  for (const { id, at } of rest.locations) {
    if (numbers.has(id)) throw new InputError(`${quoted(id)} is declared twice`, at);
    numbers.set(id, numbers.size);
  }
  const numberOf = ({ name, at }: Reference): number => {
    if (!numbers.has(name)) throw new InputError(`${quoted(rest.name)} has no location ${quoted(name)}`, at);
    return numbers.get(name)!;
  };
  const branches = new Map(branchPoints.map(({ name }): [string, Edge[]] => [name, []]));
  for (const edge of edges) branches.get(edge.source.name)?.push(edge);
  const ways = edges.reduce((sum, { target }) => sum + (branches.get(target.name)?.length ?? 0), 0);
  limit("edges", ways, rest.at);
  return {
    ...rest,
    committed: new Set(committed.map(numberOf)),
    urgent: new Set(urgent.map(numberOf)),
    initial: numberOf(initial),
    transitions: edges
      .filter(({ source }) => !branches.has(source.name))
      .flatMap((edge) => branches.get(edge.target.name)?.map((branch) => joined(edge, branch)) ?? edge)
      .map(({ source, target, ...labels }) => ({ from: numberOf(source), to: numberOf(target), ...labels })),
  };
}

// An edge into a branch point goes on, in the same step, along any of its branches.
function joined(edge: Edge, branch: Edge): Edge {
  const twice = (["guard", "synchronisation"] as const).find((label) => edge[label] && branch[label]);
  if (twice) throw new InputError(`a branch and the transition into it cannot both have a ${twice}`, branch.target.at);
  const hiding = branch.selections.find(({ name }) =>
    hasNode([edge.guard, edge.synchronisation, edge.update], (node) => node.kind === "name" && node.name === name),
  );
  if (hiding)
    throw new InputError(
      `a branch cannot select ${quoted(hiding.name)}, which the transition into it uses`,
      hiding.range.at,
    );
  return {
    source: edge.source,
    target: branch.target,
    selections: [...edge.selections, ...branch.selections],
    guard: edge.guard ?? branch.guard,
    synchronisation: edge.synchronisation ?? branch.synchronisation,
    update: [...edge.update, ...branch.update],
    weight: branch.weight,
  };
}
