import type { Component, Frame, Offer, Thread, Value } from "./values.js";

/** The possible steps of the component whose turn it is. The arrays are used again, and valid below `count`. */
export class Moves {
  count = 0;
  /** The latest offer that was taken, and the values that it wrote, read or made. */
  taken: Offer | undefined;
  values: Value[] = [];
  private readonly offers: Offer[] = [];
  private readonly partners: (Component | undefined)[] = [];
  private readonly tuples: (Value[] | undefined)[] = [];
  private listing: Offer | undefined;

  list(frame: Frame, threads: Thread[]): void {
    for (const thread of threads) {
      if (thread.parts) {
        this.list(frame, thread.parts);
      } else {
        this.listing = thread;
        frame.variables = thread.variables;
        thread.prefix.list(frame, this);
      }
    }
  }

  /** Notes one way in which the offer that is being listed can happen. */
  add(partner?: Component, tuple?: Value[]): void {
    this.offers[this.count] = this.listing!;
    this.partners[this.count] = partner;
    this.tuples[this.count++] = tuple;
  }

  /** Performs one of the moves, all equally likely. */
  take(frame: Frame): Offer {
    const move = this.count === 1 ? 0 : Math.floor(frame.random() * this.count);
    const offer = (this.taken = this.offers[move]);
    frame.variables = offer.variables;
    this.values = offer.prefix.perform(frame, this.partners[move]!, this.tuples[move]!);
    return offer;
  }
}

/** Collects the threads that survive an offer, which resolves every choice around it. Tells whether it was there. */
export function survive(offer: Offer, threads: Thread[], exclusive: boolean, survivors: Thread[]): boolean {
  for (const thread of threads) {
    if (thread !== offer && !(thread.parts && survive(offer, thread.parts, thread.exclusive, survivors))) continue;
    if (!exclusive) for (const other of threads) if (other !== thread) survivors.push(other);
    return true;
  }
  return false;
}

export function offersOf(threads: Thread[]): Offer[] {
  return threads.flatMap((thread) => (thread.parts ? offersOf(thread.parts) : [thread]));
}
