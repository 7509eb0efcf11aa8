import { expect } from "vitest";
import { finish } from "../../src/engines/nets/inquiry.js";
import { guardOrJoins } from "../../src/engines/nets/or-joins.js";
import { Workspace } from "../../src/runtime/workspace.js";
import { leadingTo, replay, valueIn } from "../support/net-oracle.js";
import { testContext } from "../support/product.js";

/**
 * Runs one method to its end. For each goal it gives the answer, if any, with its run worked out. With `losesMemory`,
 * other work takes over the method's memory before that, as it does after a limit.
 */
export async function inquire(method, net, goals, { lacksGuards, losesMemory, ...options } = {}) {
  const context = testContext(options);
  const answers = new Map();
  const resources = [];
  const inquiry = {
    net: lacksGuards ? net : await guardOrJoins(net, context),
    lacksGuards,
    goals,
    isOpen: (goal) => !answers.has(goal),
    answer: (goal, answer) => answers.has(goal) || answers.set(goal, answer),
  };
  try {
    await finish(
      method.search(inquiry, context, (resource) => resources.push(resource)),
      context,
    );
    if (losesMemory) {
      for (const resource of resources.splice(0)) resource.close();
      const other = new Workspace(context.budget);
      resources.push(other);
      new Uint8Array(other.memory.buffer).fill(0);
    }
    const results = [];
    for (const goal of goals)
      results.push(answers.get(goal) && { ...answers.get(goal), run: await answers.get(goal).run?.() });
    return results;
  } finally {
    for (const resource of resources) resource.close();
  }
}

/** Checks that an answer has the run that its kind calls for, and that the run shows what it should. */
export function expectEvidence(net, graph, { kind, target }, { holds, run }) {
  if (holds !== (kind === "reach")) return;
  const isTarget = (marking) => valueIn(net, marking, target) !== 0;
  const last = replay(net, run);
  if (kind === "reach") expect(isTarget(last)).toBe(true);
  else expect([...leadingTo(graph, isTarget)].map(({ marking }) => String(marking))).not.toContain(String(last));
}
