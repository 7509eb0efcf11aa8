import { walk } from "../../base/expression.js";
import type { Step } from "../../base/report.js";
import type { Chain, Definition } from "./chain.js";
import { rangeOf } from "./ranges.js";

export type Valuation = [name: string, value: number | boolean][];

/** Labels are interpreted in each state of a run, which would take minutes for one that lists thousands of states. */
const MOST_TERMS_OF_A_LABEL = 10_000;
const told = new WeakMap<Chain, Definition[]>();

function toldLabels(chain: Chain): Definition[] {
  const isShort = ({ value }: Definition): boolean => {
    let terms = 0;
    walk(value, () => terms++);
    return terms <= MOST_TERMS_OF_A_LABEL;
  };
  return told.get(chain) ?? told.set(chain, chain.labels.filter(isShort)).get(chain)!;
}

/** A state of a run, told by the labels that it gains and the variables that change, or all at the start. */
export function stepTo(chain: Chain, values: Valuation, before?: Valuation, action?: string): Step {
  const labelsOf = (state: Valuation): string[] => {
    const box = state.map(([, value]) => ({ low: Number(value), high: Number(value) }));
    return toldLabels(chain)
      .filter(({ value }) => rangeOf(value, box).low === 1)
      .map(({ name }) => `"${name}"`);
  };
  const earlier = new Set(before && labelsOf(before));
  const changes = values.filter(([, value], index) => value !== before?.[index][1]).map((pair) => pair.join("="));
  const parts = [
    action && `[${action}]`,
    changes.join(","),
    ...labelsOf(values).filter((label) => !earlier.has(label)),
  ];
  return { label: parts.filter(Boolean).join(" ") || "(no change)", values: Object.fromEntries(values) };
}
