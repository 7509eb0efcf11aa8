import type { Workspace } from "../../../runtime/workspace.js";

/** The most that goes from one shard to another at once. */
export const PARCEL_BYTES = 1 << 16;

/** The host's side of assembly/explore/outboxes.ts. */
export class Outboxes {
  readonly ends: number;
  /** Room for a parcel from another shard. */
  readonly inbox: number;
  private readonly starts: number[];

  constructor(
    private readonly workspace: Workspace,
    shards: number,
    bytesEach: number,
  ) {
    this.starts = Array.from({ length: shards }, () => workspace.allocate(bytesEach + 8));
    this.inbox = workspace.allocate(PARCEL_BYTES + 8);
    this.ends = workspace.put(Uint32Array.from(this.starts));
  }

  /** The address and size of what waits for a shard. */
  contents(shard: number): { address: number; bytes: number } {
    const address = this.starts[shard];
    return { address, bytes: this.workspace.view(Uint32Array, this.ends, this.starts.length)[shard] - address };
  }

  clear(): void {
    this.workspace.view(Uint32Array, this.ends, this.starts.length).set(this.starts);
  }
}
