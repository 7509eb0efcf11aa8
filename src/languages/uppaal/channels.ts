// Lowers UPPAAL's channels to synchronisations, and their urgency to conditions on locations.
import { group } from "d3-array";
import { InputError } from "../../base/errors.js";
import { allOf, anyOf, binary, bool, type Expression, int } from "../../base/expression.js";
import { offsetsOf, readsClock } from "../../engines/timed/clauses.js";
import { type Edge, hasValue, type Network } from "../../engines/timed/network.js";
import type { Place, Scalar } from "../automata/types.js";
import { limit } from "./limits.js";

type Channel = Scalar & { kind: "channel" };

export class Channels {
  /** By the variable that stands for each channel in use. */
  private readonly used = new Map<number, Channel>();

  /** For each automaton, its edges by their event. */
  private edgesOn: Map<string | undefined, Edge[]>[] = [];

  constructor(private readonly network: Network) {}

  /** One edge for each channel that `place` can be, since an index may depend on the state. */
  edgesFor(edge: Edge, place: Place, { channel, sends }: { channel: Expression; sends: boolean }): Edge[] {
    const { type, first, offset } = place;
    const { variables } = this.network;
    if (type.kind !== "channel") throw new InputError("a channel is needed here", channel.at);
    if (type.urgent && edge.guard && readsClock(edge.guard, variables)) {
      throw new InputError("an edge on an urgent channel cannot test a clock", edge.guard.at);
    }
    return (offset ? offsetsOf(offset, variables) : [0]).map((distance) => {
      const picked = first + distance;
      this.used.set(picked, type);
      const guard = offset ? allOf([edge.guard ?? bool(true), binary("==", offset, int(distance))]) : edge.guard;
      return { ...edge, guard, event: eventOf(picked, sends), action: variables[picked].name + (sends ? "!" : "?") };
    });
  }

  connect(): void {
    const { automata, synchronisations } = this.network;
    const users = new Map<string | undefined, Set<number>>();
    this.edgesOn = automata.map(({ edges }) => group(edges, ({ event }) => event));
    this.edgesOn.forEach((byEvent, automaton) => {
      for (const event of byEvent.keys()) users.set(event, (users.get(event) ?? new Set<number>()).add(automaton));
    });
    const count = (channel: number, sends: boolean): number => users.get(eventOf(channel, sends))?.size ?? 0;
    const pairs = [...this.used.keys()].reduce((sum, channel) => sum + count(channel, true) * count(channel, false), 0);
    limit("pairs of a sender and a receiver", pairs);
    for (const [channel, { broadcast, urgent }] of this.used) {
      const [send, receive] = [eventOf(channel, true), eventOf(channel, false)];
      for (const automaton of users.get(send) ?? []) {
        const sender = { automaton, event: send };
        const others = [...(users.get(receive) ?? [])].filter((other) => other !== automaton);
        const receivers = others.map((other) => ({ automaton: other, event: receive, optional: broadcast }));
        synchronisations.push(
          ...(broadcast ? [[sender, ...receivers]] : receivers.map((receiver) => [sender, receiver])),
        );
        if (urgent)
          this.makeUrgent(
            automaton,
            send,
            broadcast ? bool(true) : anyOf(others.map((other) => this.isReady(other, receive))),
          );
      }
    }
  }

  private isReady(automaton: number, event: string): Expression {
    const { variable } = this.network.automata[automaton];
    const offers = this.edgesOn[automaton].get(event)!;
    return anyOf(offers.map(({ from, guard }) => allOf([hasValue(variable, from), guard ?? bool(true)])));
  }

  private makeUrgent(automaton: number, event: string, partnerIsReady: Expression): void {
    const { locations } = this.network.automata[automaton];
    for (const { from, guard } of this.edgesOn[automaton].get(event)!) {
      const { urgent } = locations[from];
      locations[from].urgent = anyOf([...(urgent ? [urgent] : []), allOf([guard ?? bool(true), partnerIsReady])]);
    }
  }
}

function eventOf(channel: number, sends: boolean): string {
  return `${channel}${sends ? "!" : "?"}`;
}
