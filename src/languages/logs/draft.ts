// From the rows that a reader has gathered to a Log.
import { InputError } from "../../base/errors.js";
import { counted, listed, quoted } from "../../base/wording.js";
import { byFrequency, type Column, type Log, VariantTable } from "../../engines/mining/log.js";
import type { ReadingOptions } from "../../engines/mining/options.js";
import { ColumnDraft, gather } from "./column.js";
import { settleTimes, type Timed } from "./ordering.js";

const UNNAMED = "(unnamed)";

/** One row for each event, in the file's order. */
export interface Draft extends Timed {
  caseIds: string[];
  /** The case of each row. */
  cases: Int32Array;
  lifecycle?: Column;
  costs?: Column;
  columns: Map<string, Column>;
  caseColumns: Map<string, Column>;
}

export type Notes = Timed["notes"];

export const emptyNotes = (): Notes => ({ warnings: [], assumptions: [], settings: {} });

/** Orders the events, names the activities and finds the variants. It adds to the draft's notes. */
export function finishLog(draft: Draft, options: ReadingOptions): Log {
  const { order, caseStarts } = groupByCase(draft, keptRows(draft, options.lifecycle));
  const times = settleTimes(draft, [order, caseStarts], options);
  const { activities, events } = nameActivities(draft, order);
  const reordered = ({ name, type, values, codes }: Column): Column => ({
    name,
    type,
    values,
    codes: gather(codes, order, new Int32Array(order.length)),
  });
  return {
    activities,
    ...findVariants(events, caseStarts),
    caseIds: draft.caseIds,
    caseStarts,
    events,
    times,
    columns: new Map(Array.from(draft.columns, ([name, column]) => [name, reordered(column)])),
    caseColumns: draft.caseColumns,
    costs: draft.costs && reordered(draft.costs),
  };
}

function keptRows({ rows, lifecycle, classifier, notes }: Draft, wanted?: string): Int32Array {
  const all = new Int32Array(rows);
  for (let row = 0; row < rows; row++) all[row] = row;
  const transitions = lifecycle?.values.map((value) => value.toLowerCase()) ?? [""];
  const present = [...new Set(transitions.slice(1))].sort();
  if (wanted === undefined) {
    if (present.length > 1 && !classifier.includes(lifecycle!)) {
      notes.assumptions.push(
        `every event counts, whatever its lifecycle (${listed(present)}); choose with --lifecycle`,
      );
    }
    return all;
  }
  const names = wanted.split(",").map((name) => name.trim().toLowerCase());
  const absent = names.find((name) => !present.includes(name));
  if (absent !== undefined) {
    throw new InputError(`no event has the lifecycle ${quoted(absent)}; the log has ${listed(present) || "none"}`);
  }
  const keeps = transitions.map((transition) => transition === "" || names.includes(transition));
  const kept = all.filter((row) => keeps[lifecycle!.codes[row] ?? 0]);
  notes.assumptions.push(`--lifecycle leaves out ${counted(rows - kept.length, "event")}`);
  return kept;
}

function groupByCase({ cases, caseIds }: Draft, rows: Int32Array): { order: Int32Array; caseStarts: Int32Array } {
  const caseStarts = new Int32Array(caseIds.length + 1);
  for (let index = 0; index < rows.length; index++) caseStarts[cases[rows[index]] + 1]++;
  for (let index = 0; index < caseIds.length; index++) caseStarts[index + 1] += caseStarts[index];
  const next = caseStarts.slice();
  const order = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) order[next[cases[rows[index]]]++] = rows[index];
  return { order, caseStarts };
}

function nameActivities({ classifier, notes }: Draft, order: Int32Array): Pick<Log, "activities" | "events"> {
  const { values, codes } = classifier.length === 1 ? classifier[0] : joinColumns(classifier, order);
  const events = gather(codes, order, new Int32Array(order.length));
  const counts = new Int32Array(values.length);
  for (let event = 0; event < events.length; event++) counts[events[event]]++;
  if (counts[0] > 0) {
    notes.warnings.push({ message: `${counted(counts[0], "event")} without a name: read as the activity ${UNNAMED}` });
  }
  const names = values.map((value) => value || UNNAMED);
  const activities = [...new Set(names.filter((_, code) => counts[code] > 0))].sort();
  notes.warnings.push(...nearDuplicates(activities));
  const numbers = new Map(activities.map((name, activity) => [name, activity]));
  const renumbered = Int32Array.from(names, (name) => numbers.get(name) ?? 0);
  for (let event = 0; event < events.length; event++) events[event] = renumbered[events[event]];
  return { activities, events };
}

function nearDuplicates(activities: string[]): Notes["warnings"] {
  const spellings = new Map<string, string>();
  for (const name of activities) {
    const plain = name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s\p{C}]|\.$/gu, "");
    const twin = spellings.get(plain);
    if (twin) return [{ message: `names that look alike, such as "${twin}" and "${name}", are different activities` }];
    spellings.set(plain, name);
  }
  return [];
}

function joinColumns(columns: Column[], rows: Int32Array): Column {
  const joined = new ColumnDraft("activity");
  for (const row of rows) {
    const parts = columns.map(({ values, codes }) => values[codes[row] ?? 0]);
    joined.set(row, parts.some(Boolean) ? parts.join("+") : "");
  }
  return joined;
}

function findVariants(events: Int32Array, caseStarts: Int32Array): Pick<Log, "variants" | "caseVariants"> {
  const table = new VariantTable();
  const found = caseStarts.slice(1).map((end, index) => table.add(events.subarray(caseStarts[index], end)));
  const variants = table.variants.toSorted(byFrequency);
  const ranks = new Map(variants.map((variant, rank) => [variant, rank]));
  return { variants, caseVariants: found.map((index) => ranks.get(table.variants[index])!) };
}

/** The keys of a classifier, which XES separates by spaces and quotes if they hold any. */
export function classifierKeys(text: string): string[] {
  return Array.from(text.matchAll(/'([^']*)'|"([^"]*)"|(\S+)/g), (match) => match[1] ?? match[2] ?? match[3]);
}
