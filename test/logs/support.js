// Small logs for tests, and the plain shortest-path oracle for alignments.
import fc from "fast-check";
import { variantsOf } from "../../src/engines/mining/log.js";
import { fired, firingsFrom, valueIn } from "../support/net-oracle.js";

export const LETTERS = [..."abcdef"];

/** A CSV input in which each word is a case, and each letter an event. */
export function csvOf(...words) {
  const rows = words.flatMap((word, index) => [...word].map((letter) => `${index + 1},${letter}\n`));
  return { name: "log.csv", content: `case,activity\n${rows.join("")}` };
}

export const PAPER_LOG = csvOf("aed", "acbd", "acbd", "abcd", "abcd", "abcd");

/** Words as the engines take a log. */
export function variantsFrom(words) {
  const activities = [...new Set(words.join(""))].sort();
  const traces = words.map((word) => ({ trace: Int32Array.from(word, (each) => activities.indexOf(each)), cases: 1 }));
  return { activities, variants: variantsOf(traces) };
}

export const randomWords = (letters, longest = 6, most = 6) =>
  fc.array(fc.string({ unit: fc.constantFrom(...letters), maxLength: longest }), { minLength: 1, maxLength: most });

export const table = (report, title) => report.figures.find((figure) => figure.title.startsWith(title));

/** Collects what a task writes. */
export async function written(task) {
  let text = "";
  const report = await task((piece) => (text += piece));
  return { text, report };
}

/** The least cost of aligning a word, by relaxing every move until nothing improves. The net must be bounded. */
export function leastCost({ net, complete }, word, { prefix, ban = [], replace = [], swap = [] } = {}) {
  const costs = new Map();
  const open = [];
  const reach = (marking, rest, owed, cost) => {
    const key = `${marking} ${rest} ${owed}`;
    if (costs.get(key) <= cost) return;
    costs.set(key, cost);
    open.push({ marking, rest, owed, cost });
  };
  reach(net.initial, word, "", 0);
  let least = Infinity;
  for (const { marking, rest, owed, cost } of open) {
    if (!rest && !owed && (prefix || valueIn(net, marking, complete))) least = Math.min(least, cost);
    if (rest && !owed) reach(marking, rest.slice(1), "", cost + 1);
    for (const firing of firingsFrom(net, marking)) {
      const { label } = net.transitions[firing.transition];
      const next = fired(net, marking, firing);
      if (!ban.includes(label)) reach(next, rest, owed, cost + (label === undefined ? 0 : 1));
      if (owed === label) reach(next, rest, "", cost);
      if (owed || label === undefined) continue;
      if (rest[0] === label) reach(next, rest.slice(1), "", cost);
      if (replace.includes(`${rest[0]}=${label}`)) reach(next, rest.slice(1), "", cost + 1);
      if (rest[1] === label && swap.includes(`${rest[0]}=${label}`)) reach(next, rest.slice(2), rest[0], cost + 1);
    }
  }
  return least;
}
