// Random models with synchronisation, and their meaning by plain enumeration and iteration.
import fc from "fast-check";

const VALUES = 3;
const value = fc.nat(VALUES - 1);
const command = fc.record({
  action: fc.constantFrom("", "a", "b"),
  own: fc.option(value),
  other: fc.option(value, { freq: 2 }),
  branches: fc.array(fc.record({ share: fc.integer({ min: 1, max: 4 }), to: fc.option(value) }), {
    minLength: 1,
    maxLength: 3,
  }),
});
const commands = fc.array(command, { minLength: 1, maxLength: 6 });

/** Two modules with a variable each. A branch without a target copies the other module's variable. */
export const models = fc.record({ kind: fc.constantFrom("dtmc", "ctmc"), modules: fc.tuple(commands, commands) });

const divisor = (kind, branches) => (kind === "dtmc" ? branches.reduce((sum, { share }) => sum + share, 0) : 2);

export function textOf({ kind, modules }) {
  const bodies = modules.map((list, index) => {
    const [own, other] = index === 0 ? "xy" : "yx";
    const lines = list.map((each) => {
      const guard = [
        each.own === null ? "true" : `${own}=${each.own}`,
        each.other === null ? "true" : `${other}!=${each.other}`,
      ];
      const branches = each.branches.map(
        ({ share, to }) => `${share}/${divisor(kind, each.branches)} : (${own}'=${to ?? other})`,
      );
      return `[${each.action}] ${guard.join(" & ")} -> ${branches.join(" + ")};`;
    });
    return `module m${index} ${own} : [0..${VALUES - 1}];\n${lines.join("\n")}\nendmodule`;
  });
  return `${kind}\n${bodies.join("\n")}\nrewards x=0 : 2; [a] y<2 : 3; endrewards`;
}

/** For each state x * 3 + y: its variables, its moves with their probabilities or rates, and what it earns. */
export function statesOf({ kind, modules }) {
  return Array.from({ length: VALUES ** 2 }, (_, number) => {
    const state = [Math.floor(number / VALUES), number % VALUES];
    const isEnabled = (index) => (each) =>
      (each.own ?? state[index]) === state[index] && each.other !== state[1 - index];
    const enabled = (index, action) => modules[index].filter((each) => each.action === action).filter(isEnabled(index));
    const choices = [0, 1].flatMap((index) =>
      enabled(index, "").map((each) => ({ action: "", parts: index ? [null, each] : [each, null] })),
    );
    for (const action of ["a", "b"]) {
      const [firsts, seconds] = [0, 1].map((index) =>
        modules[index].some((each) => each.action === action) ? enabled(index, action) : [null],
      );
      for (const first of firsts)
        for (const second of seconds) if (first || second) choices.push({ action, parts: [first, second] });
    }
    const moves = choices.flatMap(({ action, parts }) => {
      const [xs, ys] = parts.map(
        (part, index) =>
          part?.branches.map(({ share, to }) => [share / divisor(kind, part.branches), to ?? state[1 - index]]) ?? [
            [1, state[index]],
          ],
      );
      const split = kind === "dtmc" ? choices.length : 1;
      return xs.flatMap(([p, x]) => ys.map(([q, y]) => ({ action, weight: (p * q) / split, to: x * VALUES + y })));
    });
    const [x, y] = state;
    const earns =
      (x === 0 ? 2 : 0) +
      moves.reduce((sum, { action, weight }) => sum + (action === "a" && y < 2 ? 3 * weight : 0), 0);
    return { x, y, earns, moves: moves.length > 0 ? moves : [{ weight: 1, to: number }] };
  });
}

const product = (left, right) =>
  left.map((row) => row.map((_, column) => row.reduce((sum, entry, middle) => sum + entry * right[middle][column], 0)));

/** The distribution after steps of length `tick`, 2^squarings of them, in which the `stopped` states stay put. */
export function distribution(states, stopped, tick, squarings) {
  let matrix = states.map((state, from) => {
    const row = states.map((_, to) => Number(to === from));
    for (const { weight, to } of stopped(state) ? [] : state.moves) {
      row[to] += weight * tick;
      row[from] -= weight * tick;
    }
    return row;
  });
  for (let round = 0; round < squarings; round++) {
    matrix = product(matrix, matrix).map((row) => row.map((entry) => entry / row.reduce((sum, each) => sum + each)));
  }
  return matrix[0];
}
