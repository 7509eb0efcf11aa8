// A net as a Markov chain, so that it runs in the chain sampler. All enabled transitions are equally likely, and so are
// the subsets that an OR-split may choose.
import { InputError } from "../../base/errors.js";
import { binary, type Expression, int, sumOf, variable } from "../../base/expression.js";
import { quoted } from "../../base/wording.js";
import type { Chain, Command, Update } from "../chains/chain.js";
import { real } from "../chains/types.js";
import { enablingOf, marked } from "../nets/conditions.js";
import { MOST_TOKENS, type Net, type Transition } from "../nets/net.js";

const MOST_OR_OUTPUTS = 12;

/** Its variables are the places, and its commands the transitions. OR-joins must have their guards. */
export function chainOfNet({ places, transitions, initial, atLeast = [] }: Net): Chain {
  if (atLeast.length > 0) throw new InputError("a net whose initial marking is a lower bound cannot be simulated");
  return {
    kind: "dtmc",
    variables: places.map(({ name }) => ({ name, type: "int", low: 0, high: MOST_TOKENS })),
    initial: [{ probability: 1, values: initial }],
    modules: [{ name: "net", commands: transitions.map(commandOf) }],
    labels: [],
    definitions: [],
    rewards: [],
  };
}

function commandOf(transition: Transition): Command {
  const { orSplit = [], id, name } = transition;
  if (orSplit.length > MOST_OR_OUTPUTS) {
    const message = `the OR-split ${quoted(name)} has more than ${MOST_OR_OUTPUTS} outputs, too many to simulate`;
    throw new InputError(message, { element: id });
  }
  const subsets = Math.max(1, 2 ** orSplit.length - 1);
  const branches = Array.from({ length: subsets }, (_, subset) => ({
    weight: real(1 / subsets),
    updates: updatesOf(
      transition,
      orSplit.filter((_, bit) => ((subset + 1) >> bit) & 1),
    ),
  }));
  return { guard: enablingOf(transition), branches, at: { element: id } };
}

function updatesOf(transition: Transition, chosen: number[]): Update[] {
  const { consume, produce, orJoin = [], reset = [], transfer = [] } = transition;
  const plus = (tokens: Expression, amount: number): Expression =>
    amount === 0 ? tokens : binary("+", tokens, int(amount));
  const left = (place: number): Expression =>
    orJoin.includes(place)
      ? { kind: "conditional", operands: [marked(place), plus(variable(place), -1), int(0)] }
      : plus(variable(place), -(consume.find((arc) => arc.place === place)?.weight ?? 0));
  const gains = [...produce.map(({ place }) => place), ...transfer.map(({ to }) => to)];
  const touched = new Set([...consume.map(({ place }) => place), ...orJoin, ...reset, ...gains, ...chosen]);
  return Array.from(touched, (place) => {
    const sources = [
      ...(reset.includes(place) ? [] : [place]),
      ...transfer.filter(({ to }) => to === place).map(({ from }) => from),
    ];
    const produced = (produce.find((arc) => arc.place === place)?.weight ?? 0) + Number(chosen.includes(place));
    return { variable: place, value: plus(sumOf(sources.map(left)), produced) };
  });
}
