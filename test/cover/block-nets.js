import fc from "fast-check";

/** A net from a tree of [operator, ...children], in which "task" is a leaf. Place 0 is the source and 1 the sink. */
export function netOfBlocks(tree) {
  const transitions = [];
  let places = 2;
  const once = (ids) => ids.map((place) => ({ place, weight: 1 }));
  const add = (from, to, extra) =>
    transitions.push({ id: `t${transitions.length}`, name: "t", consume: once(from), produce: once(to), ...extra });
  const build = (node, from, to) => {
    if (node === "task") return add([from], [to]);
    const [operator, ...children] = node;
    if (operator === "choice") return children.forEach((child) => build(child, from, to));
    if (operator === "sequence") {
      return children.reduce((start, child, index) => {
        const end = index === children.length - 1 ? to : places++;
        build(child, start, end);
        return end;
      }, from);
    }
    const [starts, ends] = [children.map(() => places++), children.map(() => places++)];
    const insides = children.map((child, index) => {
      const first = places;
      build(child, starts[index], ends[index]);
      return [starts[index], ends[index], ...Array.from({ length: places - first }, (_, offset) => first + offset)];
    });
    if (operator === "race") {
      add([from], starts);
      return ends.forEach((end, index) => add([end], [to], { reset: insides.toSpliced(index, 1).flat() }));
    }
    if (operator === "loop") {
      add([from], [starts[0]]);
      starts.forEach((start, index) => add([ends.at(index - 1)], [start]));
      return add([ends[0]], [to]);
    }
    const [split, join] = operator.split("-");
    if (split === "xor") starts.forEach((start) => add([from], [start]));
    else add([from], split === "and" ? starts : [], split === "or" && { orSplit: starts });
    return add(join === "and" ? ends : [], [to], join === "or" && { orJoin: ends, looksAhead: true });
  };
  build(tree, 0, 1);
  const initial = Array.from({ length: places }, (_, place) => Number(place === 0));
  return { places: initial.map((_, place) => ({ id: `p${place}`, name: `p${place}` })), transitions, initial };
}

const OPERATORS = ["sequence", "choice", "loop", "race", "and-and", "or-or", "or-or", "and-or", "xor-or"];

function trees(depth) {
  if (depth === 0) return fc.constant("task");
  const child = fc.oneof(fc.constant("task"), trees(depth - 1));
  return fc.tuple(fc.constantFrom(...OPERATORS), trees(depth - 1), child);
}

const flaws = {
  step: (net, from, to) => net.transitions.push({ id: "x", name: "x", consume: [from], produce: [to] }),
  reset: (net, { place }, other) => (net.transitions[other.place % net.transitions.length].reset = [place]),
  token: (net, { place }) => net.initial[place]++,
};

/** Arbitrary structured nets, some with a stray step, a reset or a second token. */
export function blockNets() {
  const flaw = fc.tuple(fc.constantFrom(...Object.keys(flaws)), fc.nat(999), fc.nat(999));
  return fc.tuple(fc.oneof(trees(2), trees(3)), fc.array(flaw, { maxLength: 2 })).map(([tree, drawn]) => {
    const net = netOfBlocks(tree);
    const arc = (number) => ({ place: number % net.places.length, weight: 1 });
    for (const [kind, one, other] of drawn) flaws[kind](net, arc(one), arc(other));
    return net;
  });
}
