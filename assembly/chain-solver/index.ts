// The graph searches and numerical methods of the exact engine for Markov chains.
export { eliminate, placeElimination, substitute } from "./eliminate";
export { findComponents, reverseEdges, searchBackwards } from "./graph";
export { conclude, sweep } from "./iterate";
export { placeMatrix } from "./matrix";
export {
  eliminationEntries,
  eliminationWork,
  extractSystem,
  placeEquations,
  selectComponent,
  solveSingles,
} from "./system";
export { advance, packSlices } from "./transient";
