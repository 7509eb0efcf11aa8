import type { Budget } from "../base/budget.js";
import { LimitReached } from "../base/errors.js";

const PAGE = 65536;
/** The first page holds the kernel's static data. */
const FIRST_ADDRESS = PAGE;
/** Kept free at the top, so that an address plus a small offset never wraps around. */
const LAST_ADDRESS = 2 ** 32 - PAGE;
const ALIGNMENT = 64;
const LARGEST_SPARE_MEMORY = 8 * 2 ** 20;
const MOST_SPARE_MEMORIES = 4;

// Making a memory costs more than checking a small model, so small ones are used again.
const spareMemories: WebAssembly.Memory[] = [];

interface ViewType<View> {
  new (buffer: ArrayBuffer, address: number, length: number): View;
}

/**
 * One kernel's WebAssembly memory, from which the host hands out regions. It counts against the budget until it is
 * closed. Allocating may grow the memory, which invalidates every view taken before.
 */
export class Workspace {
  readonly memory: WebAssembly.Memory;
  private top = FIRST_ADDRESS;
  /** Memory from here on has never been written. */
  private untouched: number;
  private closed = false;

  constructor(private readonly budget: Budget) {
    const spare = spareMemories.pop();
    this.memory = spare ?? new WebAssembly.Memory({ initial: 16 });
    this.untouched = spare ? spare.buffer.byteLength : FIRST_ADDRESS;
    if (spare) this.view(Uint8Array, 0, FIRST_ADDRESS).fill(0);
  }

  get bytes(): number {
    return this.top - FIRST_ADDRESS;
  }

  /** The most that one more region can hold. */
  get bytesLeft(): number {
    return Math.min(this.budget.bytesLeft, LAST_ADDRESS - this.top) - ALIGNMENT;
  }

  /** The address of a new region of zeros, aligned to a cache line. Throws LimitReached if there is no room. */
  allocate(bytes: number): number {
    const address = aligned(this.top);
    this.extendTo(address + Math.max(bytes, 1));
    return address;
  }

  /** The address of a new region that holds a copy of `data`. */
  put(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    this.view(Uint8Array, address, data.byteLength).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    return address;
  }

  /** Enlarges a region with zeros and gives its address. Only the newest region grows in place. */
  grow(address: number, bytes: number, newBytes: number): number {
    if (aligned(address + Math.max(bytes, 1)) >= this.top) {
      this.extendTo(address + newBytes);
      return address;
    }
    const moved = this.allocate(newBytes);
    new Uint8Array(this.memory.buffer).copyWithin(moved, address, address + bytes);
    return moved;
  }

  /** Gives back the region at `address` and all newer ones. */
  freeFrom(address: number): void {
    this.budget.release(this.top - address);
    this.top = address;
  }

  /** A typed view. The address may come straight from a kernel, which returns those above 2 GiB as negative. */
  view<View>(Type: ViewType<View>, address: number, length: number): View {
    return new Type(this.memory.buffer, address >>> 0, length);
  }

  /** Returns the memory to the budget. No kernel may use it afterwards. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.budget.release(this.bytes);
    const small = this.memory.buffer.byteLength <= LARGEST_SPARE_MEMORY;
    if (small && spareMemories.length < MOST_SPARE_MEMORIES) spareMemories.push(this.memory);
  }

  private extendTo(end: number): void {
    if (end <= this.top) return;
    if (end > LAST_ADDRESS) throw new LimitReached("memory", "this method cannot use more than 4 GiB of memory");
    this.budget.claim(end - this.top);
    const size = this.memory.buffer.byteLength;
    try {
      // Pages cost nothing until they are written, whereas each growth may start a garbage collection.
      if (end > size) this.memory.grow(Math.ceil((Math.min(Math.max(end, 2 * size), LAST_ADDRESS) - size) / PAGE));
    } catch {
      this.budget.release(end - this.top);
      throw new LimitReached("memory", "the system refused more memory");
    }
    new Uint8Array(this.memory.buffer).fill(0, this.top, Math.min(end, this.untouched));
    this.untouched = Math.max(this.untouched, end);
    this.top = end;
  }
}

function aligned(address: number): number {
  return Math.ceil(address / ALIGNMENT) * ALIGNMENT;
}
