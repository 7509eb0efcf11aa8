/** The value of work that is done in passes, with no pause between them. */
export function atOnce(passes) {
  for (;;) {
    const { done, value } = passes.next();
    if (done) return value;
  }
}
