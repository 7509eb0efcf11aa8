import { InputError } from "../../../base/errors.js";
import { anyOf } from "../../../base/expression.js";
import { marked } from "../../../engines/nets/conditions.js";
import type { FlowNode, Named } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import type { NetBuilder } from "./builder.js";
import { isToken, type PlaceKind, type Role } from "./lowered.js";
import type { Move, Ways } from "./moves.js";

/** Each level of activities takes two scopes. */
const DEEPEST_SCOPE = 300;

/** An activity as it lies in one scope. */
export interface Host {
  node: FlowNode;
  outer: Scope;
}

/**
 * Places that are cancelled or awaited together: a process, the inside of an activity, or one copy of a sub-process's
 * content. Scopes and places are made on first use, so the order in which nodes are lowered does not matter.
 */
export class Scope {
  readonly graph: DiagramGraph;
  /** Its own places, without those of the scopes inside it. */
  readonly places = new Set<number>();
  private readonly children = new Map<string, Scope>();
  private readonly depth: number;

  constructor(
    readonly builder: NetBuilder,
    readonly process: string,
    /** The id of the process or sub-process whose nodes it holds. */
    readonly container = process,
    readonly parent?: Scope,
    /** The activity whose content it is. */
    readonly host?: Host,
    private readonly path = process,
  ) {
    this.graph = builder.graph;
    this.depth = parent ? parent.depth + 1 : 0;
    if (this.depth > DEEPEST_SCOPE)
      throw new InputError(`activities are nested more than ${DEEPEST_SCOPE / 2} deep`, { element: container });
  }

  place(element: Named, kind: PlaceKind, key: string | number = ""): number {
    const place = this.builder.place(element, kind, `${this.path} ${key}`, this.process);
    this.places.add(place);
    return place;
  }

  add(node: FlowNode, role: Role, ways: Ways): void {
    this.builder.add({ node, role, process: this.process }, ways);
  }

  child(key: string, container: string, host?: Host): Scope {
    let child = this.children.get(key);
    if (!child) {
      child = new Scope(this.builder, this.process, container, this, host, `${this.path}/${key}`);
      this.children.set(key, child);
    }
    return child;
  }

  /** All that goes on inside an activity of this scope, over all its runs. */
  inside(activity: FlowNode): Scope {
    return this.child(activity.id, "");
  }

  /** One copy of the content of an activity of this scope. */
  body(activity: FlowNode, copy = 0): Scope {
    const content = activity.calledProcess ?? activity.id;
    return this.inside(activity).child(String(copy), content, { node: activity, outer: this });
  }

  isWithin(container: string): boolean {
    return this.container === container || (this.parent?.isWithin(container) ?? false);
  }

  /** Empties it. */
  get cleared(): Move {
    return { late: [() => ({ reset: this.deepPlaces() })] };
  }

  /** Cancels all that runs in it, while its instance goes on. */
  get cancelled(): Move {
    const counts = (place: number): boolean =>
      this.places.has(place) && ["ended", "instances"].includes(this.builder.placeRoles[place].kind);
    return { late: [() => ({ reset: this.deepPlaces().filter((place) => !counts(place)) })] };
  }

  /** Needs it to hold no token, and empties the rest of it. */
  get finished(): Move {
    const rest = (): number[] => this.deepPlaces().filter((place) => !this.holdsTokens(place));
    return { late: [() => ({ inhibit: this.tokenPlaces(), reset: rest() })] };
  }

  /** Needs it to hold a token. */
  get active(): Move {
    return { late: [() => ({ guards: [anyOf(this.tokenPlaces().map(marked))] })] };
  }

  private holdsTokens(place: number): boolean {
    return isToken(this.builder.placeRoles[place].kind);
  }

  private tokenPlaces(): number[] {
    return this.deepPlaces().filter((place) => this.holdsTokens(place));
  }

  private deepPlaces(): number[] {
    return [...this.places, ...[...this.children.values()].flatMap((child) => child.deepPlaces())];
  }
}
