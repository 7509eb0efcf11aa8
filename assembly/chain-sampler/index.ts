// Samples paths of a Markov chain, and decides several properties on each.
export { placeChain, placeStarts } from "../shared/chain";
export { uniform } from "../shared/random";
export { placeWalkers } from "./lockstep";
export { addMonitor, placeOutcomes } from "./monitors";
export { pathsDone, samplePaths, startBlock } from "./paths";
export { addToHistogram, infinite, squares, sum, summarise, undecided } from "./summary";
export { dropLoops, fillTable, layOutTable } from "./table";
export { placeTrapSearch } from "./traps";
export { enter, placeWalk, tabledState } from "./walk";
