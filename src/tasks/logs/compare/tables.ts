// The tables of a comparison.
import type { Table } from "../../../base/figure.js";
import type { Answer } from "../../../engines/chains/answer.js";
import { formatNumber } from "../../../report/format.js";
import type { Missing } from "./cell.js";
import type { Axes, Pair } from "./grid.js";
import type { Judgement } from "./judge.js";

export interface Cell extends Pair, Judgement {
  states: number;
  transitions: number;
  fitness: number;
  precision: number;
}

type Entry = Table["rows"][number][number];

/** Cells that differ only in their replayer share a row. */
function grouped<Each extends Pair>(
  cells: Each[],
  keyOf: (cell: Each) => string,
): { first: Each; replayers: string }[] {
  const groups = new Map<string, Each[]>();
  for (const cell of cells) {
    const key = `${cell.miner} ${keyOf(cell)}`;
    groups.set(key, [...(groups.get(key) ?? []), cell]);
  }
  return Array.from(groups.values(), (group) => ({
    first: group[0],
    replayers: group.map(({ replayer }) => replayer).join(", "),
  }));
}

export function rankingTable(ranked: Cell[]): Table {
  const standing = ({ distance, fitness, precision }: Cell): string => `${distance} ${fitness} ${precision}`;
  const groups = grouped(ranked, standing);
  return {
    kind: "table",
    title: "Ranking, by distance from the log's own frequencies",
    columns: ["rank", "miner", "distance", "fitness", "precision", "replayers"],
    rows: groups.map(({ first, replayers }) => {
      const rank = 1 + groups.findIndex((other) => standing(other.first) === standing(first));
      return [rank, first.miner, first.distance, first.fitness, first.precision, replayers];
    }),
  };
}

/** One row for each miner and one column for each replayer. */
export function gridTable(
  title: string,
  { miners, replayers }: Axes,
  cells: Cell[],
  entry: (cell: Cell) => Entry,
): Table {
  const rows = miners.map((miner) => [
    miner,
    ...replayers.map((replayer) => {
      const cell = cells.find((each) => each.miner === miner && each.replayer === replayer);
      return cell ? entry(cell) : null;
    }),
  ]);
  return { kind: "table", title, columns: ["miner", ...replayers], rows, heatMap: true };
}

/** A property's answers and, where they were sampled, their intervals or the paths that the test took. */
export function propertyTables(
  property: string,
  index: number,
  own: number | undefined,
  axes: Axes,
  cells: Cell[],
): Table[] {
  const table = (title: string, entry: (answer: Answer) => Entry | undefined): Table[] =>
    cells.some(({ answers }) => entry(answers[index]) !== undefined)
      ? [gridTable(title, axes, cells, ({ answers }) => entry(answers[index]) ?? null)]
      : [];
  const bound = (value: number | string): string =>
    typeof value === "number" ? String(Number(value.toPrecision(4))) : value;
  return [
    ...table(
      own === undefined ? property : `${property} (in the log: ${formatNumber(own)})`,
      ({ verdict, value }) => verdict ?? value,
    ),
    ...table(`Intervals for ${property}`, ({ interval }) => interval && `[${interval.map(bound).join(", ")}]`),
    ...table(`Paths to decide ${property}`, ({ verdict, details }) =>
      verdict ? (details?.paths as number | undefined) : undefined,
    ),
  ];
}

export function missingTable(missing: (Pair & Missing)[]): Table[] {
  const rows = grouped(missing, ({ reason }) => reason).map(({ first, replayers }) => [
    first.miner,
    replayers,
    first.reason,
  ]);
  return rows.length > 0 ? [{ kind: "table", title: "Empty cells", columns: ["miner", "replayers", "why"], rows }] : [];
}
