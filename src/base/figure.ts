import type { Witness } from "./report.js";

/** A picture or table as plain data. */
export type Figure = Graph | Table | Series | Trace | Listing;

interface Captioned {
  title: string;
  scope?: string;
  /** Of interest to few: a view may fold it away. */
  detail?: boolean;
}

/** How a node or edge stands out. Every view shows it by line style as well as by colour. */
export type Emphasis = "fault" | "removed" | "added" | "changed" | "muted";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Graph extends Captioned {
  kind: "graph";
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** What a reader must know of the picture, such as what was left out. */
  remark?: string;
  /** What each emphasis means here, where its name does not say it. */
  legend?: Partial<Record<Emphasis, string>>;
}

export interface GraphNode {
  /** The element's id, as findings and witnesses name it. */
  id: string;
  label: string;
  shape: "place" | "start" | "end" | "transition" | "silent" | "task" | "state";
  /** Further lines, such as a frequency or an invariant. */
  note?: string;
  tokens?: number;
  emphasis?: Emphasis;
  /** Nodes of one group are drawn together under its name. */
  group?: string;
  /** The position that the file gives. */
  box?: Box;
  /** Where the label stands, if not inside or below the box. */
  labelBox?: Box;
  /** How BPMN draws the node. Views that do not know its symbols draw `shape`. */
  symbol?: NodeSymbol;
  join?: "and" | "or" | "xor";
  split?: "and" | "or" | "xor";
  /** The ids of the nodes and edges in this task's cancellation region. */
  cancels?: string[];
}

export interface NodeSymbol {
  outline: "start" | "intermediate" | "end" | "gateway" | "activity" | "frame" | "pool" | "annotation" | "data";
  /** The kind of an event or gateway, such as "message" or "parallel". */
  icon?: string;
  dashed?: boolean;
}

export interface GraphEdge {
  from: string;
  to: string;
  /** Set when tokens lie on the edge itself, as on an implicit condition. */
  id?: string;
  label?: string;
  role?: "reset" | "inhibitor";
  /** A frequency, which views may show as thickness. */
  weight?: number;
  emphasis?: Emphasis;
  /** A connection that carries no control flow. */
  line?: "message" | "association";
  /** The bends, or with `route` the whole course. */
  points?: Point[];
  /** Set when `points` run from end to end: as corners, or as the control points of cubic Bézier curves. */
  route?: "straight" | "curved";
  /** The middle of the label. */
  labelAt?: Point;
}

export interface Table extends Captioned {
  kind: "table";
  columns: string[];
  rows: (string | number | null)[][];
  /** Whether the numbers of all columns share one scale, so that a view may shade them. */
  heatMap?: boolean;
}

export interface Series extends Captioned {
  kind: "series";
  xLabel: string;
  yLabel: string;
  lines: { name: string; points: (Point & { low?: number; high?: number })[] }[];
}

export interface Trace extends Captioned {
  kind: "trace";
  witness: Witness;
}

/** Source text, such as a diagram for a viewer that draws its notation. */
export interface Listing extends Captioned {
  kind: "listing";
  notation: string;
  text: string;
}
