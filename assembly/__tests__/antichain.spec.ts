import { clearAntichain, hasBelow, insert, placeAntichain } from "../cover/antichain";
import { endArena, startArena, tokensAt } from "../cover/layout";

const PLACES: u32 = 200;
const ARENA_BYTES: u32 = 4096;
const region = heap.alloc(PLACES * 12);
const arena = heap.alloc(ARENA_BYTES);
const pair = heap.alloc(16);

function marking(first: u32, firstCount: u32, second: u32, secondCount: u32): usize {
  tokensAt(pair, 0).place = first;
  tokensAt(pair, 0).count = firstCount;
  tokensAt(pair, 1).place = second;
  tokensAt(pair, 1).count = secondCount;
  return pair;
}

describe("the antichain", () => {
  beforeEach(() => {
    memory.fill(region, 0, PLACES * 12);
    placeAntichain(region, PLACES);
    clearAntichain();
    startArena(arena);
    endArena(arena + ARENA_BYTES);
  });

  it("compares counts place by place", () => {
    insert(marking(1, 2, 5, 1), 2);
    expect(hasBelow(marking(1, 2, 5, 3), 2, 0)).toBe(true);
    expect(hasBelow(marking(1, 1, 5, 3), 2, 0)).toBe(false);
  });

  it("tells apart places that share a bit of the signature", () => {
    insert(marking(1, 1, 5, 1), 2);
    expect(hasBelow(marking(1, 1, 133, 1), 2, 0)).toBe(false);
  });

  it("knows a member is minimal until a smaller one comes", () => {
    const leaf = insert(marking(1, 1, 5, 1), 2);
    expect(hasBelow(marking(1, 1, 5, 1), 2, leaf)).toBe(false);
    insert(marking(1, 1, 0, 0), 1);
    expect(hasBelow(marking(1, 1, 5, 1), 2, leaf)).toBe(true);
  });
});
