/** The window may widen while every item is still under way. */
const MILLISECONDS_BETWEEN_LOOKS = 200;

interface Window {
  /** The most items under way at once. */
  running(): number;
  /** The most items that are under way or wait for their turn, which bounds the memory. */
  held(): number;
}

/**
 * Maps items side by side, and gives the values in the order of the items. An item is taken only when the window has
 * room for it. A failure, of `map` or of the sequence itself, is thrown when its turn comes.
 */
export async function* mapInOrder<Item, Value>(
  items: Iterable<Item> | AsyncIterable<Item>,
  map: (item: Item) => Promise<Value>,
  window: Window,
): AsyncGenerator<Value> {
  const held: { value: Promise<Value>; settled: boolean }[] = [];
  let running = 0;
  let state = "taking" as "taking" | "exhausted" | "left";
  let wakeTaker: (() => void) | undefined;
  let wakeGiver: (() => void) | undefined;

  const hold = (value: Promise<Value>): void => {
    const entry = held[held.push({ value, settled: false }) - 1];
    running++;
    const settle = (): void => {
      entry.settled = true;
      running--;
      wakeTaker?.();
      wakeGiver?.();
    };
    value.then(settle, settle);
  };
  const take = async (): Promise<void> => {
    for await (const item of items) {
      if (state === "taking") hold(map(item));
      while (state === "taking" && (running >= window.running() || held.length >= window.held())) {
        const timer = running > 0 ? setTimeout(() => wakeTaker?.(), MILLISECONDS_BETWEEN_LOOKS) : undefined;
        await new Promise<void>((wake) => (wakeTaker = wake));
        clearTimeout(timer);
      }
      if (state !== "taking") return;
    }
  };
  void take()
    .catch((error: unknown) => hold(Promise.reject(error)))
    .then(() => {
      state = "exhausted";
      wakeGiver?.();
    });

  try {
    while (state === "taking" || held.length > 0) {
      if (held[0]?.settled) {
        const { value } = held.shift()!;
        wakeTaker?.();
        yield await value;
      } else await new Promise<void>((wake) => (wakeGiver = wake));
    }
  } finally {
    state = "left";
    wakeTaker?.();
  }
}
