import { expect } from "vitest";
import { fired, firingsFrom } from "./net-oracle.js";

const elementOf = ({ id, element = id }) => element;

/** Each step of a witness must be a firing that the oracle allows, and must show the tokens that it gives. */
export function expectReplay(net, { steps }) {
  const shown = (marking) =>
    Object.fromEntries(marking.flatMap((tokens, place) => (tokens ? [[elementOf(net.places[place]), tokens]] : [])));
  let marking = net.initial;
  for (const { element, tokens } of steps) {
    const successors = firingsFrom(net, marking)
      .filter(({ transition }) => elementOf(net.transitions[transition]) === element)
      .map((firing) => fired(net, marking, firing));
    expect(successors.map(shown)).toContainEqual(tokens);
    marking = successors.find((next) => JSON.stringify(shown(next)) === JSON.stringify(tokens));
  }
}
