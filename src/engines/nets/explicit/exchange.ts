// What the shards of one search share: a ring of parcels from each to each other, and a few flags.
//
// The shards go through the space level by level, as one breadth-first search would: sleep sets spare little in any
// other order. The last parcel that a shard sends in a level is a seal, which has no records.

const PARCELS_IN_RING = 64;
const NAP_MILLISECONDS = 0.1;
/** The 32-bit words of a ring's header: parcels written, parcels read, and the size of each. */
const HEADER_WORDS = 2 + PARCELS_IN_RING;
const [WRITTEN, READ, SIZES] = [0, 1, 2];
/** The first words tell whether to stop, and how many shards have joined. The caller's flags follow them. */
const [STOPPED, JOINED, FIRST_FLAG] = [0, 1, 2];

/** Whether the sender had any state to expand in the level. These stand in place of a parcel's size. */
export enum Seal {
  Idle = -1,
  Busy = -2,
}

/** All that a thread needs to join an Exchange. */
export interface ExchangeData {
  buffer: SharedArrayBuffer | ArrayBuffer;
  shards: number;
  parcelBytes: number;
  /** How many flags the shards may raise. */
  flags: number;
}

export class Exchange {
  private readonly words: Int32Array;
  private readonly parcels: Uint8Array;

  static create(shards: number, parcelBytes: number, flags: number, isShared: boolean): Exchange {
    const bytes = 4 * wordCount(shards, flags) + shards * shards * PARCELS_IN_RING * parcelBytes;
    return new Exchange({
      buffer: isShared ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes),
      shards,
      parcelBytes,
      flags,
    });
  }

  constructor(readonly data: ExchangeData) {
    this.words = new Int32Array(data.buffer, 0, wordCount(data.shards, data.flags));
    this.parcels = new Uint8Array(data.buffer, this.words.byteLength);
  }

  get isOver(): boolean {
    return Atomics.load(this.words, STOPPED) !== 0;
  }

  stop(): void {
    Atomics.store(this.words, STOPPED, 1);
  }

  join(): void {
    Atomics.add(this.words, JOINED, 1);
  }

  get haveAllJoined(): boolean {
    return Atomics.load(this.words, JOINED) === this.data.shards;
  }

  raise(flag: number): void {
    Atomics.store(this.words, FIRST_FLAG + flag, 1);
  }

  isRaised(flag: number): boolean {
    return Atomics.load(this.words, FIRST_FLAG + flag) !== 0;
  }

  /** Sends one parcel, unless the ring is full. */
  send(from: number, to: number, parcel: Uint8Array | Seal): boolean {
    const header = this.headerOf(from, to);
    const written = Atomics.load(this.words, header + WRITTEN);
    if (written - Atomics.load(this.words, header + READ) === PARCELS_IN_RING) return false;
    if (typeof parcel !== "number") this.parcels.set(parcel, this.offsetOf(from, to, written));
    this.words[header + SIZES + (written % PARCELS_IN_RING)] = typeof parcel === "number" ? parcel : parcel.length;
    Atomics.store(this.words, header + WRITTEN, written + 1);
    return true;
  }

  /** Hands the oldest parcel of a ring to `use`, and tells whether there was one. */
  take(from: number, to: number, use: (parcel: Uint8Array | Seal) => void): boolean {
    const header = this.headerOf(from, to);
    const read = Atomics.load(this.words, header + READ);
    if (read === Atomics.load(this.words, header + WRITTEN)) return false;
    const offset = this.offsetOf(from, to, read);
    const size = this.words[header + SIZES + (read % PARCELS_IN_RING)];
    use(size < 0 ? size : this.parcels.subarray(offset, offset + size));
    Atomics.store(this.words, header + READ, read + 1);
    return true;
  }

  /** Leaves the core to others for a moment. Only a thread that shares the search has anything to wait for. */
  nap(): void {
    if (!(this.data.buffer instanceof ArrayBuffer)) Atomics.wait(this.words, STOPPED, 0, NAP_MILLISECONDS);
  }

  private headerOf(from: number, to: number): number {
    return FIRST_FLAG + this.data.flags + (from * this.data.shards + to) * HEADER_WORDS;
  }

  private offsetOf(from: number, to: number, parcel: number): number {
    return ((from * this.data.shards + to) * PARCELS_IN_RING + (parcel % PARCELS_IN_RING)) * this.data.parcelBytes;
  }
}

const wordCount = (shards: number, flags: number): number => FIRST_FLAG + flags + shards * shards * HEADER_WORDS;
