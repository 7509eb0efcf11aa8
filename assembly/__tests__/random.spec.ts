import { exponential, randomBits, startStream } from "../shared/random";

describe("the random generator", () => {
  it("repeats a stream, and no other", () => {
    startStream(1, 7);
    const first = randomBits();
    startStream(1, 8);
    expect(randomBits()).not.toBe(first);
    startStream(1, 7);
    expect(randomBits()).toBe(first);
  });

  it("draws the exponential distribution, its tail included", () => {
    const draws = 400_000;
    for (let bound: f64 = 0.03125; bound <= 8; bound *= 4) {
      startStream(2, 0);
      let beyond: f64 = 0;
      for (let i = 0; i < draws; i++) if (exponential() > bound) beyond++;
      const chance = Math.exp(-bound);
      expect(abs(beyond - chance * draws)).toBeLessThan(4 * sqrt(chance * (1 - chance) * draws));
    }
  });
});
