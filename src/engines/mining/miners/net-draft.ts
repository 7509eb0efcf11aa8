import { arcsTo, type Marking, type Net, type Transition } from "../../nets/net.js";
import type { ProcessTree } from "../process-tree.js";

/** A net that starts with one token on its source and ends with one on its sink. */
export interface MinedNet {
  net: Net;
  final: Marking;
  /** The tree that the net was made from, if the miner makes one. */
  tree?: ProcessTree;
}

export const SOURCE = 0;
export const SINK = 1;

/** A place that is named twice has an arc of weight two. */
export interface DraftTransition {
  label?: string;
  inputs: number[];
  outputs: number[];
}

type Side = "inputs" | "outputs";
const OPPOSITE = { inputs: "outputs", outputs: "inputs" } as const;

/** A net under construction. */
export class NetDraft {
  private readonly transitions = new Set<DraftTransition>();
  private readonly shared = new Map<string, DraftTransition>();
  private placeCount = 2;

  addPlace(): number {
    return this.placeCount++;
  }

  /** A new transition, silent unless it has a label. */
  add(inputs: number[], outputs: number[], label?: string): DraftTransition {
    const transition = { label, inputs, outputs };
    this.transitions.add(transition);
    return transition;
  }

  /** Adds arcs to the one transition of an activity. */
  connect(label: string, inputs: number[], outputs: number[]): void {
    if (!this.shared.has(label)) this.shared.set(label, this.add([], [], label));
    this.shared.get(label)!.inputs.push(...inputs);
    this.shared.get(label)!.outputs.push(...outputs);
  }

  /**
   * Removes each silent transition that alone empties its only input, or alone fills its only output, by letting its
   * neighbours do its work. The traces that lead to the final marking stay the same.
   */
  removeNeedlessSilence(): this {
    const users = { inputs: this.usersByPlace("inputs"), outputs: this.usersByPlace("outputs") };
    const absorb = (silent: DraftTransition, side: Side): boolean => {
      const far = OPPOSITE[side];
      const [place] = silent[side];
      if (silent[side].length !== 1 || place === SOURCE || place === SINK || silent[far].includes(place)) return false;
      const neighbours = users[far][place];
      if (users[side][place].size > 1 || (neighbours.size > 1 && silent[far].length > 1)) return false;
      for (const other of silent[far]) users[far][other].delete(silent);
      for (const neighbour of neighbours) {
        neighbour[far] = neighbour[far].flatMap((each) => (each === place ? silent[far] : each));
        for (const other of silent[far]) users[far][other].add(neighbour);
      }
      return true;
    };
    for (let before = Infinity; this.transitions.size < before;) {
      before = this.transitions.size;
      for (const transition of this.transitions) {
        if (transition.label !== undefined) continue;
        if (absorb(transition, "inputs") || absorb(transition, "outputs")) this.transitions.delete(transition);
      }
    }
    return this;
  }

  finish(): MinedNet {
    const drafts = [...this.transitions];
    const used = new Set([SOURCE, ...drafts.flatMap(({ inputs, outputs }) => [...inputs, ...outputs])]);
    used.delete(SINK);
    const numbers = new Map([...used, SINK].map((place, number) => [place, number]));
    const places = Array.from(numbers, ([place, number]) => {
      const id = place === SOURCE ? "source" : place === SINK ? "sink" : `p${number}`;
      return { id, name: id };
    });
    const transitions = drafts.map(({ label, inputs, outputs }, index): Transition => {
      const [consume, produce] = [inputs, outputs].map((side) => arcsTo(side.map((place) => numbers.get(place)!)));
      const id = `${label === undefined ? "tau" : "t"}${index + 1}`;
      return { id, name: label ?? id, ...(label !== undefined && { label }), consume, produce };
    });
    const tokenOn = (marked: string): Marking => places.map(({ id }) => Number(id === marked));
    return { net: { places, transitions, initial: tokenOn("source") }, final: tokenOn("sink") };
  }

  private usersByPlace(side: Side): Set<DraftTransition>[] {
    const users = Array.from({ length: this.placeCount }, () => new Set<DraftTransition>());
    for (const transition of this.transitions) for (const place of transition[side]) users[place].add(transition);
    return users;
  }
}

/** Adds a tree between two places. Trees in one draft share the transition of each activity. */
function addTree(draft: NetDraft, tree: ProcessTree, from: number, to: number): void {
  switch (tree.kind) {
    case "activity":
      return draft.connect(tree.name, [from], [to]);
    case "silent":
      return void draft.add([from], [to]);
    case "choice":
      return tree.children.forEach((child) => addTree(draft, child, from, to));
    case "sequence": {
      const stops = [from, ...tree.children.slice(1).map(() => draft.addPlace()), to];
      return tree.children.forEach((child, index) => addTree(draft, child, stops[index], stops[index + 1]));
    }
    case "parallel":
      return addBranches(draft, tree.children, from, to);
    case "loop": {
      const [before, after] = [draft.addPlace(), draft.addPlace()];
      draft.add([from], [before]);
      addTree(draft, tree.children[0], before, after);
      for (const redo of tree.children.slice(1)) addTree(draft, redo, after, before);
      draft.add([after], [to]);
    }
  }
}

function addBranches(draft: NetDraft, branches: ProcessTree[], from: number, to: number): void {
  const [starts, ends] = [from, to].map(() => branches.map(() => draft.addPlace()));
  draft.add([from], [...starts]);
  branches.forEach((branch, index) => addTree(draft, branch, starts[index], ends[index]));
  draft.add([...ends], [to]);
}

export function netOfTree(tree: ProcessTree): MinedNet {
  const draft = new NetDraft();
  addTree(draft, tree, SOURCE, SINK);
  return draft.removeNeedlessSilence().finish();
}
