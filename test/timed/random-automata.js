// Small networks of timed automata as plain data, and as UPPAAL XML.
import fc from "fast-check";
import { escapeXml } from "../../src/languages/xml/escape.js";

export const CLOCKS = ["x", "y"];
export const LARGEST = 3;
const CHANNELS = "chan a; broadcast chan b; urgent chan u;";

const location = fc.nat(2);
const comparison = fc.constantFrom("<", "<=", "==", ">=", ">");
const clockTest = fc.record({ clock: fc.nat(1), comparison, bound: fc.nat(LARGEST) });
const differenceTest = fc.record({
  clock: fc.constant(0),
  minus: fc.constant(1),
  comparison,
  bound: fc.integer({ min: -2, max: 2 }),
});
const ceiling = fc.record({
  clock: fc.nat(1),
  comparison: fc.constantFrom("<", "<=", "<="),
  bound: fc.integer({ min: 1, max: LARGEST }),
});
const sometimes = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);

// Regions are exact for differences only while no clock passes the largest constant, so these networks cap all clocks.
function automaton(withDifferences) {
  const caps = withDifferences ? CLOCKS.map((_, clock) => ({ clock, comparison: "<=", bound: LARGEST })) : [];
  const place = fc.record({
    invariant: fc.array(ceiling, { maxLength: 1 }).map((own) => [...own, ...caps]),
    kind: fc.constantFrom("plain", "plain", "plain", "plain", "plain", "plain", "urgent", "committed"),
  });
  const edge = fc
    .record({
      from: location,
      to: location,
      guard: fc.array(withDifferences ? fc.oneof(clockTest, differenceTest) : clockTest, { maxLength: 2 }),
      needs: sometimes(sometimes(fc.nat(1))),
      sets: sometimes(fc.nat(1)),
      resets: fc.tuple(...CLOCKS.map(() => fc.constantFrom(undefined, undefined, undefined, 0, 0, 1))),
      sync: fc.constantFrom(undefined, undefined, undefined, undefined, "a!", "a?", "b!", "b?", "u!", "u?"),
    })
    .map((each) => (each.sync?.startsWith("u") ? { ...each, guard: [] } : each));
  return fc.record({
    locations: fc.array(place, { minLength: 3, maxLength: 3 }),
    edges: fc.array(edge, { minLength: 3, maxLength: 7 }),
  });
}

export const networks = fc
  .constantFrom(false, false, true)
  .chain((withDifferences) => fc.array(automaton(withDifferences), { minLength: 1, maxLength: 2 }));

const atom = fc.oneof(
  fc.record({ at: location }),
  fc.record({ at: location }),
  fc.record({ flag: fc.nat(1) }),
  clockTest,
);
export const conditions = fc.oneof(
  atom,
  fc.record({ not: atom }),
  fc.record({ and: fc.tuple(atom, atom) }),
  fc.record({ or: fc.tuple(atom, fc.record({ not: atom })) }),
);

export function printCondition(condition) {
  if ("at" in condition) return `P0.l${condition.at}`;
  if ("flag" in condition) return `v == ${condition.flag}`;
  if ("not" in condition) return `!(${printCondition(condition.not)})`;
  if ("clock" in condition) {
    const { clock, minus, comparison, bound } = condition;
    return `${CLOCKS[clock]}${minus === undefined ? "" : ` - ${CLOCKS[minus]}`} ${comparison} ${bound}`;
  }
  return `(${(condition.and ?? condition.or).map(printCondition).join(condition.and ? " && " : " || ")})`;
}

const label = (kind, text) => (text ? `<label kind="${kind}">${escapeXml(text)}</label>` : "");

/** An UPPAAL file. A location is `[name, invariant, mark]`; an edge is `[from, to, { guard, assignment, ... }]`. */
export function uppaal({ declaration = "", templates, system = `system ${Object.keys(templates)};` }) {
  const template = ([name, { parameter = "", declaration: own = "", locations, edges = [] }]) =>
    `<template><name>${name}</name><parameter>${escapeXml(parameter)}</parameter><declaration>${escapeXml(own)}</declaration>` +
    locations
      .map(
        ([id, invariant, mark]) =>
          `<location id="${id}"><name>${id}</name>${label("invariant", invariant)}${mark ? `<${mark}/>` : ""}</location>`,
      )
      .join("") +
    `<init ref="${locations[0][0]}"/>` +
    edges
      .map(
        ([from, to, labels = {}]) =>
          `<transition><source ref="${from}"/><target ref="${to}"/>${Object.entries(labels)
            .map((each) => label(...each))
            .join("")}</transition>`,
      )
      .join("") +
    "</template>";
  return `<nta><declaration>${escapeXml(declaration)}</declaration>${Object.entries(templates).map(template).join("")}<system>${escapeXml(system)}</system></nta>`;
}

export function xmlOf(network) {
  const all = (tests) => tests.map(printCondition).join(" && ");
  const templates = network.map(({ locations, edges }, index) => [
    `P${index}`,
    {
      locations: locations.map(({ invariant, kind }, number) => [
        `l${number}`,
        all(invariant),
        kind === "plain" ? undefined : kind,
      ]),
      edges: edges.map(({ from, to, guard, needs, sets, resets, sync }) => {
        const settings = resets.flatMap((value, clock) => (value === undefined ? [] : `${CLOCKS[clock]} = ${value}`));
        const assignment = [...settings, ...(sets === undefined ? [] : [`v = ${sets}`])].join(", ");
        return [
          `l${from}`,
          `l${to}`,
          { guard: all(needs === undefined ? guard : [...guard, { flag: needs }]), synchronisation: sync, assignment },
        ];
      }),
    },
  ]);
  return uppaal({ declaration: `clock ${CLOCKS}; int[0,1] v; ${CHANNELS}`, templates: Object.fromEntries(templates) });
}
