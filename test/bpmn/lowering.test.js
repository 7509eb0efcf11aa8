import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "../../src/languages/bpmn/document.js";
import { lowerDiagram } from "../../src/languages/bpmn/lower/index.js";
import { netModelOf } from "../../src/languages/bpmn/model.js";
import { readDiagram } from "../../src/languages/bpmn/read.js";
import { isEnabled, leadingTo, reachabilityGraph, valueIn } from "../support/net-oracle.js";
import { diagrams } from "./random-diagrams.js";
import { xmlOf } from "./sketch.js";
import { keyOf, TokenGame } from "./token-game.js";

const VISIBLE = { flow: "flow", running: "run", message: "message" };

/** What a user sees of a state: the tokens on flows, in activities and on message flows. */
function seenInNet({ placeRoles }, marking) {
  const state = {};
  placeRoles.forEach(({ kind, element }, place) => {
    const key = `${VISIBLE[kind]} ${element}`;
    if (VISIBLE[kind] && marking[place] > 0) state[key] = (state[key] ?? 0) + marking[place];
  });
  return keyOf(state);
}

const seenInGame = (state) =>
  keyOf(Object.fromEntries(Object.entries(state).filter(([key]) => /^(flow|run|message) /.test(key))));

const distinct = (keys) => [...new Set(keys)].sort();

function verdictsOfNet(lowered, graph) {
  const { net, completion, tasks, properties } = netModelOf(lowered);
  const markings = graph.map(({ marking }) => marking);
  const holds = (condition) => (marking) => Boolean(valueIn(net, marking, condition));
  const canRun = ({ starts }) => markings.some((marking) => starts.some((start) => isEnabled(net, marking, start)));
  return {
    completes: leadingTo(graph, holds(completion.complete)).size === graph.length,
    endsTwice: markings.some(holds(completion.improper)),
    unsafe: markings.some(holds(properties.safe.obligations()[0].goal.target)),
    dead: tasks
      .filter((task) => !canRun(task))
      .map(({ id }) => id)
      .sort(),
  };
}

function verdictsOfGame(game, graph) {
  const tasks = game.nodes.filter(
    (node) => ["task", "receive", "sub", "transaction", "call"].includes(node.type) && !game.isUndo(node),
  );
  return {
    completes: leadingTo(graph, (state) => game.isComplete(state)).size === graph.length,
    endsTwice: graph.some(({ marking: state }) => game.hasEndedTwice(state)),
    unsafe: graph.some(({ marking: state }) =>
      Object.entries(state).some(([key, count]) => key.startsWith("flow ") && count > 1),
    ),
    dead: tasks
      .filter(({ id }) => !graph.some(({ marking: state }) => state[`run ${id}`]))
      .map(({ id }) => id)
      .sort(),
  };
}

test("the net of a random diagram has the states and verdicts of the token game", async () => {
  const compared = new Set();
  const agrees = async (drawing) => {
    const game = new TokenGame(drawing);
    // The game runs compensation handlers in any order, and for one throw at a time.
    fc.pre(drawing.nodes.every((node) => game.compensable(node).length < 2));
    const played = game.explore(100);
    fc.pre(played !== undefined);
    const { diagram } = readDiagram(await parseDocument(xmlOf(drawing)));
    const observed = lowerDiagram(diagram, { observed: true, everyLoop: true });
    const graph = reachabilityGraph(observed.net, 20_000);
    const settled = graph.filter(({ marking }) =>
      observed.placeRoles.every(({ kind }, place) => kind !== "signal" || !marking[place]),
    );
    expect(distinct(settled.map(({ marking }) => seenInNet(observed, marking))), xmlOf(drawing)).toEqual(
      distinct(played.map(({ marking: state }) => seenInGame(state))),
    );
    const compact = lowerDiagram(diagram);
    expect(verdictsOfNet(observed, graph), xmlOf(drawing)).toEqual(verdictsOfGame(game, played));
    expect(verdictsOfNet(compact, reachabilityGraph(compact.net, 20_000)), xmlOf(drawing)).toEqual(
      verdictsOfGame(game, played),
    );
    for (const { type, on, loop, instances } of drawing.nodes)
      compared
        .add(type)
        .add(on)
        .add(loop && "loop")
        .add(instances && "instances");
  };
  await fc.assert(fc.asyncProperty(diagrams, agrees), {
    seed: 6,
    numRuns: 150,
    endOnFailure: true,
  });
  const families =
    "task receive sub transaction call handler xor and or race boundary loop instances " +
    "message timer conditional signal error escalation cancel compensate link terminate";
  expect([...compared]).toEqual(expect.arrayContaining(families.split(" ")));
});
