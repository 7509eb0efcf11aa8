/** Hands out ids that differ from each other, each as near as it can be to the one wanted. */
export class UniqueIds {
  /** For each id handed out, the next suffix to try. */
  private readonly suffixes = new Map<string, number>();

  constructor(private readonly isTaken: (id: string) => boolean = () => false) {}

  claim(wanted: string): string {
    let id = wanted;
    for (let suffix = this.suffixes.get(wanted) ?? 2; this.suffixes.has(id) || this.isTaken(id); suffix++) {
      id = `${wanted}_${suffix}`;
      this.suffixes.set(wanted, suffix + 1);
    }
    this.suffixes.set(id, 2);
    return id;
  }
}
