// A service counter with room for ten customers, as a simulator in JavaScript.
const ROOM = 10;
const SERVICE = 0.6;

export default function counter({ arrival = 0.3 }) {
  let queue, state;
  // Math.random cannot be seeded, so this is Lehmer's generator.
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return {
    constants: ["arrival"],
    reset(seed) {
      state = (seed % 2147483646) + 1;
      queue = 0;
    },
    step() {
      const draw = random();
      const change = draw < arrival && queue < ROOM ? 1 : draw >= 1 - SERVICE && queue > 0 ? -1 : 0;
      queue += change;
      return ["serve", "wait", "arrive"][change + 1];
    },
    observe: (name) => (name === "queue" ? queue : name === "full" ? queue === ROOM : undefined),
  };
}
