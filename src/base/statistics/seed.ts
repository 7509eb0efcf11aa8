/** The seed of a run: the one that was given, or a new one, which the Report must then state. */
export function seedFor({ seed }: { seed?: number }): number {
  return seed ?? Math.floor(Math.random() * 2 ** 31);
}
