import type { Passes } from "../../../base/budget.js";
import type { Context } from "../../../runtime/platform.js";
import type { Census } from "../inquiry.js";
import type { Marking, Net } from "../net.js";
import { Exchange, type ExchangeData, Seal } from "./exchange.js";
import { Explorer, type Plan } from "./explorer.js";
import { Layout, type LayoutData } from "./layout.js";

/** A nap lasts much longer than most waits for another shard. */
const TRIES_BEFORE_NAP = 200;

/** One thread's part of a search, as plain data. */
export interface ShardOrder {
  net: Net;
  layout: LayoutData;
  plan: Plan;
  /** Flag N is raised when a state has one of the bits `wanted[N]`. */
  wanted: number[][];
  exchange: ExchangeData;
  own: number[];
}

export interface ShardReport {
  census: Census & { bytes: number };
  /** A marking whose successors did not fit their fields. */
  overflow?: Marking;
}

/** How far a shard has come with one level of the search. */
interface Level {
  isExpanded: boolean;
  isBusy: boolean;
  isAnyBusy: boolean;
  /** The shards that it has yet to send its seal to, and those whose seal it waits for. */
  unsealed: Set<number>;
  unheard: Set<number>;
}

/** The first levels hand out what a search had found alone: the states that it expanded, then those that waited. */
const LEVELS_OF_LEGACY = 2;

/** An Explorer that stores its share of the states, and trades the others' through an Exchange. It never blocks. */
export class Shard {
  /** How many levels it has finished. */
  levels = 0;
  /** The records to hand out in each of the first levels. One shard has them all. */
  legacy: Uint8Array[] = [];
  private level: Level;
  /** How much of each outbox has been sent. */
  private readonly sent: number[];
  private overflow?: Marking;
  /** Set while the store grows. */
  private growth?: Passes;

  static async startAll(order: ShardOrder, context: Context, started: Shard[]): Promise<void> {
    const { net, layout, plan, exchange, own } = order;
    for (const number of own) {
      const explorer = await Explorer.start(net, new Layout(layout), { ...plan, shards: exchange.shards }, context);
      started.push(new Shard(number, explorer, new Exchange(exchange), order.wanted));
    }
  }

  private constructor(
    private readonly number: number,
    readonly explorer: Explorer,
    private readonly exchange: Exchange,
    private readonly wanted: number[][],
  ) {
    this.sent = new Array<number>(exchange.data.shards).fill(0);
    this.level = this.beginLevel();
    exchange.join();
  }

  get report(): ShardReport {
    return { census: this.explorer.census(), overflow: this.overflow };
  }

  /** Does a little work, and tells whether there was any. */
  step(): boolean {
    if (this.growth) {
      if (this.growth.next().done) this.growth = undefined;
      return true;
    }
    const received = this.collect();
    if (this.growth || !this.deliver()) return received;
    if (!this.level.isExpanded && this.levels < LEVELS_OF_LEGACY) this.handOut();
    else if (!this.level.isExpanded) this.expand();
    else if (this.seal() && this.level.unheard.size === 0) this.endLevel();
    else return received;
    return true;
  }

  private handOut(): void {
    const { explorer, legacy, levels } = this;
    const { inbox } = explorer.outboxes!;
    const { recordBytes } = explorer.store;
    const left = legacy[levels] ?? new Uint8Array();
    const some = left.subarray(0, Math.min(this.exchange.data.parcelBytes, explorer.allowance * recordBytes));
    explorer.workspace.view(Uint8Array, inbox, some.length).set(some);
    explorer.kernel.post(inbox, some.length / recordBytes);
    this.level.isExpanded = some.length === left.length;
    legacy[levels] = this.level.isExpanded ? new Uint8Array() : left.subarray(some.length);
  }

  private expand(): void {
    const { explorer, exchange } = this;
    const status = explorer.advance();
    this.level.isExpanded = status === "done";
    if (status === "overflow") {
      this.overflow = explorer.markingAt(explorer.overflowing);
      exchange.stop();
    }
    raiseFlags(exchange, this.wanted, explorer);
  }

  private beginLevel(): Level {
    const others = [...this.sent.keys()].filter((shard) => shard !== this.number);
    const isBusy = this.levels < LEVELS_OF_LEGACY || this.explorer.waiting > 0;
    this.explorer.kernel.beginLevel();
    return { isExpanded: false, isBusy, isAnyBusy: isBusy, unsealed: new Set(others), unheard: new Set(others) };
  }

  // A level in which no shard had a state to expand made no parcel, so every shard holds all of its states.
  private endLevel(): void {
    if (this.levels++ === 0) this.explorer.kernel.skipWaiting();
    if (this.level.isAnyBusy) this.level = this.beginLevel();
    else this.exchange.stop();
  }

  private seal(): boolean {
    const { unsealed, isBusy } = this.level;
    for (const to of unsealed)
      if (this.exchange.send(this.number, to, isBusy ? Seal.Busy : Seal.Idle)) unsealed.delete(to);
    return unsealed.size === 0;
  }

  private collect(): boolean {
    const { explorer, exchange, number, level } = this;
    const { inbox } = explorer.outboxes!;
    let received = false;
    for (const from of level.unheard) {
      const use = (parcel: Uint8Array | Seal): void => {
        if (typeof parcel === "number") {
          level.unheard.delete(from);
          level.isAnyBusy ||= parcel === Seal.Busy;
        } else {
          explorer.workspace.view(Uint8Array, inbox, parcel.length).set(parcel);
          explorer.kernel.receive(inbox, parcel.length / explorer.store.recordBytes);
        }
      };
      while (level.unheard.has(from) && this.hasRoomFor(exchange.data.parcelBytes) && exchange.take(from, number, use))
        received = true;
    }
    return received;
  }

  // Empties the outboxes as far as the rings have room, and tells whether that was all.
  private deliver(): boolean {
    const { explorer, exchange, number, sent } = this;
    const outboxes = explorer.outboxes!;
    let isAll = true;
    for (const to of sent.keys()) {
      const { address, bytes } = outboxes.contents(to);
      while (to !== number && sent[to] < bytes) {
        const parcel = explorer.workspace.view(
          Uint8Array,
          address + sent[to],
          Math.min(bytes - sent[to], exchange.data.parcelBytes),
        );
        if (!exchange.send(number, to, parcel)) break;
        sent[to] += parcel.length;
      }
      isAll &&= to === number || sent[to] === bytes;
    }
    const own = outboxes.contents(number);
    if (!isAll || !this.hasRoomFor(own.bytes)) return false;
    explorer.kernel.receive(own.address, own.bytes / explorer.store.recordBytes);
    outboxes.clear();
    sent.fill(0);
    return true;
  }

  // If the store cannot take so many bytes of records, the next steps let it grow.
  private hasRoomFor(bytes: number): boolean {
    const { store } = this.explorer;
    if ((store.capacity - store.count) * store.recordBytes < bytes) this.growth ??= store.growing();
    return !this.growth;
  }
}

export function raiseFlags(exchange: Exchange, wanted: ShardOrder["wanted"], explorer: Explorer): void {
  for (const [flag, bits] of wanted.entries()) {
    if (!exchange.isRaised(flag) && explorer.firstSeen(bits) !== undefined) exchange.raise(flag);
  }
}

/** Lets each of a thread's shards do a step, or naps if none can. */
export function stepAll(shards: Shard[], exchange: Exchange): void {
  for (let tries = 0; tries < TRIES_BEFORE_NAP; tries++) if (shards.map((shard) => shard.step()).includes(true)) return;
  exchange.nap();
}

/** The job of a worker: it runs its shards until the search is finished or stopped. */
export async function runShards(order: ShardOrder, context: Context): Promise<ShardReport[]> {
  const exchange = new Exchange(order.exchange);
  const shards: Shard[] = [];
  try {
    await Shard.startAll(order, context, shards);
    while (!exchange.isOver) stepAll(shards, exchange);
    return shards.map(({ report }) => report);
  } catch (error) {
    exchange.stop();
    throw error;
  } finally {
    for (const { explorer } of shards) explorer.close();
  }
}
