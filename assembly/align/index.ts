// The aligner. src/engines/mining/align/kernel.ts is its host.
import { nodeCount } from "./frontier";

export { indexRecords, intern, placeStore, storedCount } from "../shared/store";
export { assignEvents, buildEquation, equationBytes, estimate } from "./equation";
export { placeFrontier } from "./frontier";
export { setNet } from "./net";
export { advance, begin, furthest, goalCost, level, setTrace, writePath } from "./search";
export { restoreSnapshot, saveSnapshot, weightInRefutation } from "./simplex";
export { placeStubbornSet } from "./stubborn";
export { placeSuccessors } from "./successors";

export function visitedCount(): u32 {
  return nodeCount;
}
