import type { StoreExports } from "../../../runtime/state-store.js";

/** The exports of assembly/explore. */
export interface Kernel extends StoreExports {
  placeNet(masks: number, transitionWords: number, maskWords: number, rules: number, words: number): void;
  placeLookups(first: number, end: number, targets: number, initial: number, bytes: number): void;
  placeSightings(unseen: number, firstSeen: number, recurring: number, firstLost: number): void;
  placeSearch(awake: number, sleeps: boolean, twoRows: boolean, batch: number): void;
  placeStubborn(nodes: number, transitions: number, goals: number, scratch: number): void;
  placeOutboxes(shards: number, ends: number): void;
  begin(): void;
  beginLevel(): void;
  skipWaiting(): void;
  post(first: number, records: number): void;
  advance(allowance: number, overrun: number, blockEnds: number): number;
  receive(first: number, records: number): void;
  expandedCount(): number;
  reachedCount(): number;
  edgeCount(): bigint;
  overflowingState(): number;
  findParent(state: number, block: number, step: number): void;
  hopeFrom(state: number, bit: number, marks: number, queue: number, capacity: number, scratch: number): number;
  startBottoms(marks: number, scratch: number): void;
  advanceBottoms(allowance: number, visits: number, capacity: number): number;
}

export const STATUSES = ["done", "more", "full", "overflow"] as const;
export const HOPES = ["lost", "alive", "unknown"] as const;
export const BLOCK = 128;
export const BATCH = 256;
export const VISIT_BYTES = 20;
export const NEVER = 0xffffffff;
