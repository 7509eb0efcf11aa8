// Ordered messages need queues of a fixed length. The shortest that never overflows gives the exact behaviour.
import { checkModel } from "../../engines/nets/checking/check.js";
import type { Context } from "../../runtime/platform.js";
import type { Diagram } from "./diagram.js";
import { lowerDiagram } from "./lower/index.js";
import type { Lowered, LowerOptions } from "./lower/lowered.js";
import { netModelOf } from "./model.js";
import { QUEUES_SUFFICE } from "./properties.js";

const QUEUE_LENGTHS = [2, 4, 8];

export async function lowerWithQueues(diagram: Diagram, options: LowerOptions, context: Context): Promise<Lowered> {
  let lowered!: Lowered;
  for (const queueLength of QUEUE_LENGTHS) {
    lowered = lowerDiagram(diagram, { ...options, queueLength });
    lowered.assumptions.push("messages from one pool to another arrive in the order in which they were sent");
    const { results } = await checkModel({ ...netModelOf(lowered), qualify: undefined }, [QUEUES_SUFFICE], {}, context);
    if (results[0].verdict === "holds") return lowered;
  }
  const message = `runs in which more than ${QUEUE_LENGTHS.at(-1)} messages wait between two pools are not followed`;
  lowered.approximations.push({ message, fewerRuns: true });
  return lowered;
}
