// Small helpers for messages.

const LONGEST_LIST = 6;

/** A user's name, set off from the sentence around it. */
export function quoted(name: string): string {
  return `'${name.replace(/\s+/g, " ").trim()}'`;
}

/** "a, b and c", cut short when there are many. */
export function listed(items: string[], conjunction = "and"): string {
  const shown =
    items.length > LONGEST_LIST
      ? [...items.slice(0, LONGEST_LIST - 1), `${items.length - LONGEST_LIST + 1} more`]
      : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

/** "1 token", "2 tokens". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** A whole number with commas between thousands. Intl would do it too, but takes 15 ms to start. */
export function grouped(whole: number | bigint | string): string {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}
