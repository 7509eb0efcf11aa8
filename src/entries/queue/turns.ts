/** Lets work in by order of arrival: side by side, or alone if it asks for that. */
export class Turns {
  private readonly unfinished = new Set<Promise<unknown>>();
  private latestAlone: Promise<unknown> = Promise.resolve();

  take<Value>(alone: boolean, work: () => Promise<Value>): Promise<Value> {
    const turn = (alone ? Promise.all(this.unfinished) : this.latestAlone).then(work);
    const finished: Promise<unknown> = Promise.allSettled([turn]).then(() => this.unfinished.delete(finished));
    this.unfinished.add(finished);
    if (alone) this.latestAlone = finished;
    return turn;
  }
}
