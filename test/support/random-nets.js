import fc from "fast-check";
import { binary, int, variable } from "../../src/base/expression.js";

export const ALL_FEATURES = ["weights", "reset", "transfer", "inhibit", "guard", "orJoin", "orSplit"];

/** Arbitrary small nets that use only the given features. "looksAhead" gives OR-joins with YAWL's rule. */
export function randomNets(features = ALL_FEATURES, { places: size = 7, transitions = 8 } = {}) {
  const place = fc.nat(size - 1);
  const some = (minLength, maxLength) => fc.uniqueArray(place, { minLength, maxLength });
  const weight = features.includes("weights") ? fc.constantFrom(1, 1, 1, 1, 2) : fc.constant(1);
  const arcs = (least, most) =>
    fc.uniqueArray(fc.record({ place, weight }), { minLength: least, maxLength: most, selector: (arc) => arc.place });
  const rarely = (feature, arbitrary) =>
    features.includes(feature)
      ? fc.oneof({ weight: 6, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary })
      : fc.constant(undefined);
  const transition = fc
    .record({
      consume: fc.oneof(arcs(1, 1), arcs(1, 2)),
      produce: fc.oneof(arcs(1, 1), arcs(1, 1), arcs(0, 2)),
      reset: rarely("reset", some(1, 3)),
      transfer: rarely(
        "transfer",
        some(2, 2).map(([from, to]) => [{ from, to }]),
      ),
      inhibit: rarely("inhibit", arcs(1, 2)),
      guard: rarely("guard", randomConditions(size)),
      orJoin: rarely(features.includes("looksAhead") ? "looksAhead" : "orJoin", some(1, 3)),
      orSplit: rarely("orSplit", some(1, 3)),
    })
    .map((drawn) => ({
      ...drawn,
      ...(drawn.orJoin && { consume: [], looksAhead: features.includes("looksAhead") }),
      ...(drawn.orSplit && { produce: [] }),
      ...(drawn.transfer && { reset: [drawn.transfer[0].from] }),
    }));
  const tokens = fc.oneof(fc.constantFrom(0, 0, 1), fc.constantFrom(0, 0, 0, 1, 1, 3));
  return fc
    .tuple(
      fc.array(tokens, { minLength: size, maxLength: size }),
      fc.array(transition, { minLength: 3, maxLength: transitions }),
    )
    .map(([initial, drawn]) => ({
      places: initial.map((_, index) => ({ id: `p${index}`, name: `p${index}` })),
      transitions: drawn.map((each, index) => ({ id: `t${index}`, name: `t${index}`, label: `t${index}`, ...each })),
      initial,
    }));
}

/** Arbitrary conditions on the markings of a net with this many places. */
export function randomConditions(places) {
  const count = fc.nat(places - 1).map((place) => variable(place));
  const term = fc.oneof(
    count,
    count,
    count,
    fc.tuple(count, count).map((pair) => binary("+", ...pair)),
  );
  const atom = fc
    .tuple(fc.constantFrom("==", "!=", "<", "<=", ">", ">="), term, fc.nat(2).map(int))
    .map((parts) => binary(...parts));
  const joined = (part) => fc.tuple(fc.constantFrom("&&", "||"), part, part).map((parts) => binary(...parts));
  return fc.oneof(atom, joined(atom), joined(joined(atom)));
}

/** A net from lines such as "a: i -> p q" and "b: p q -> o / r", where r is reset. Place "i" starts with a token. */
export function netFrom(lines, tokens = { i: 1 }) {
  const ids = [];
  const numbers = (names = "") =>
    (names.match(/\w+/g) ?? []).map((id) => (ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1));
  const transitions = lines.map((line) => {
    const [id, from, to, reset] = line.split(/:|->|\//);
    const [consume, produce] = [from, to].map((names) => numbers(names).map((place) => ({ place, weight: 1 })));
    return { id, name: id, label: id, consume, produce, ...(reset && { reset: numbers(reset) }) };
  });
  return { places: ids.map((id) => ({ id, name: id })), transitions, initial: ids.map((id) => tokens[id] ?? 0) };
}
