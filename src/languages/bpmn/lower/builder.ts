import { InputError } from "../../../base/errors.js";
import { allOf, anyOf, not } from "../../../base/expression.js";
import { grouped } from "../../../base/wording.js";
import { enablingOf } from "../../../engines/nets/conditions.js";
import { arcsTo, type Net, type Place, type Transition } from "../../../engines/nets/net.js";
import { type FlowNode, isActivity, isGateway, type Named, nameOf, nounFor } from "../diagram.js";
import type { DiagramGraph } from "../graph.js";
import type { Approximation, EndedTwice, LowerOptions, PlaceKind, PlaceRole, Role, TransitionRole } from "./lowered.js";
import { joined, type Move, type Ways } from "./moves.js";

/** Call activities and multi-instance markers copy their content, which nesting can multiply without end. */
const MOST_ELEMENTS = 50_000;

/** The net under construction, and what the families of elements note for each other. */
export class NetBuilder {
  readonly places: Place[] = [];
  readonly placeRoles: PlaceRole[] = [];
  readonly assumptions = new Set<string>();
  readonly approximations: Approximation[] = [];
  readonly endedTwice: EndedTwice[] = [];
  /** Places whose token can start a process. */
  readonly starters = new Set<number>();
  /** Who hears each signal: the place `due` gets a token for each one that waits on `armed`. */
  readonly signalListeners: { key?: string; armed?: number; due: number }[] = [];
  /** The catchers that a throw event leads to. The environment triggers the others. */
  readonly thrownAt = new Set<FlowNode>();
  /** With time: the activities that an event compensates, each with the place that counts its completions. */
  readonly countedMarks = new Map<FlowNode, number>();
  /** Work that must wait until all throw events are known. */
  readonly afterThrows: (() => void)[] = [];
  /** The error end events that nothing catches. */
  readonly uncaught = new Set<FlowNode>();
  /** The processes and sub-processes lowered so far. */
  readonly entered = new Set<string>();
  private readonly placesByKey = new Map<string, number>();
  private readonly copies = new Map<string, number>();
  private readonly drafts: { origin: Origin; move: Move }[] = [];

  constructor(
    readonly graph: DiagramGraph,
    readonly options: LowerOptions,
  ) {}

  /** The place of this kind for an element, made on first use. `key` tells apart several such places. */
  place(element: Named, kind: PlaceKind, key = "", process?: string): number {
    const fullKey = `${kind} ${key} ${element.id}`;
    let place = this.placesByKey.get(fullKey);
    if (place !== undefined) return place;
    const plain = kind === "flow" || kind === "running" || kind === "message";
    const id = this.uniqueId(plain ? element.id : `${element.id}.${kind}`);
    place = this.places.push({ id, name: nameOf(element), element: element.id, line: element.line }) - 1;
    this.placeRoles.push({ kind, element: element.id, process });
    this.placesByKey.set(fullKey, place);
    return place;
  }

  /** Adds one transition for each way. */
  add(origin: Origin, ways: Ways): void {
    for (const move of ways) this.drafts.push({ origin, move });
    if (this.drafts.length + this.places.length > MOST_ELEMENTS) {
      const message = `the diagram unfolds to more than ${grouped(MOST_ELEMENTS)} places and transitions`;
      throw new InputError(message, { line: origin.node.line, element: origin.node.id });
    }
  }

  approximate(node: FlowNode, approximation: Omit<Approximation, "element">): void {
    if (this.approximations.some(({ message }) => message === approximation.message)) return;
    this.approximations.push({ element: node.id, ...approximation });
  }

  placesOf(...kinds: PlaceKind[]): number[] {
    return [...this.placeRoles.keys()].filter((place) => kinds.includes(this.placeRoles[place].kind));
  }

  finish(): { net: Net; transitionRoles: TransitionRole[] } {
    // Signals reach their catchers, and messages their queues, before anything else happens.
    const urgent = this.placesOf("signal", "posted");
    const transitions: Transition[] = [];
    const transitionRoles: TransitionRole[] = [];
    const addTransition = (origin: Origin, move: Move): void => {
      transitions.push(this.transitionOf(origin, move));
      const { node, role, process } = origin;
      transitionRoles.push({
        node,
        role,
        process,
        sends: move.sends,
        receives: move.receives?.[0],
        external: move.external?.[0],
        passes: move.passes,
      });
    };
    for (const { origin, move } of this.drafts) {
      const yields = urgent.length > 0 && !move.take?.some((place) => urgent.includes(place));
      const parts = [...(move.late?.map((part) => part()) ?? []), ...(yields ? [{ inhibit: urgent }] : [])];
      addTransition(origin, parts.length > 0 ? joined([move, ...parts]) : move);
    }
    // A signal is lost on a catcher that another catcher of the same broadcast has just withdrawn.
    for (const due of this.placesOf("signal")) {
      const catches = transitions.filter(({ consume }) => consume.some(({ place }) => place === due));
      const { element, process } = this.placeRoles[due];
      const origin: Origin = { node: this.graph.node(element), role: "internal", process };
      addTransition(origin, { take: [due], guards: [not(anyOf(catches.map(enablingOf)))] });
    }
    const initial = this.placeRoles.map(({ kind }) => Number(kind === "unstarted"));
    return { net: { places: this.places, transitions, initial }, transitionRoles };
  }

  private transitionOf({ node, role }: Origin, move: Move): Transition {
    const { take = [], give = [], inhibit, reset, transfer, guards, orJoin, orSplit } = move;
    const transition: Transition = {
      id: this.uniqueId(`${node.id}.${role}`),
      name: node.label || (isActivity(node) ? node.id : `(${nounFor(node.kind)})`),
      element: node.id,
      line: node.line,
      consume: arcsTo(take),
      produce: arcsTo(give),
    };
    if ((role === "whole" || role === "start") && isActivity(node) && !this.graph.bodyOf(node))
      transition.label = nameOf(node);
    if (role === "finish" || role === "internal" || (!node.label && (isGateway(node) || node.kind === "start")))
      transition.minor = true;
    if (inhibit?.length) transition.inhibit = arcsTo(new Set(inhibit));
    if (reset?.length) transition.reset = [...new Set(reset)];
    if (transfer?.length) transition.transfer = transfer;
    if (guards?.length) transition.guard = allOf(guards);
    if (orJoin) transition.orJoin = orJoin;
    if (orSplit) transition.orSplit = orSplit;
    return transition;
  }

  private uniqueId(wanted: string): string {
    const copy = (this.copies.get(wanted) ?? 0) + 1;
    this.copies.set(wanted, copy);
    return copy === 1 ? wanted : this.uniqueId(`${wanted}.${copy}`);
  }
}

interface Origin {
  node: FlowNode;
  role: Role;
  process?: string;
}
