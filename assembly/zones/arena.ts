// Memory that is never given back, cut from chunks that the host hands out.
import { allocate } from "./host";

const LARGEST_CHUNK: u32 = 1 << 22;


@unmanaged
export class Arena {
  private next: usize;
  private end: usize;
  private chunkBytes: u32;

  static create(): Arena {
    return changetype<Arena>(allocate(offsetof<Arena>()));
  }

  /** Zeros, aligned to a vector if every request is. */
  @inline take(bytes: u32): usize {
    if (this.end - this.next < bytes) this.refill(bytes);
    this.next += bytes;
    return this.next - bytes;
  }

  private refill(bytes: u32): void {
    this.chunkBytes = max(16 * bytes, min(2 * this.chunkBytes, LARGEST_CHUNK));
    this.next = allocate(this.chunkBytes);
    this.end = this.next + this.chunkBytes;
  }
}
