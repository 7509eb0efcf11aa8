export { indexRecords, intern, placeStore, storedCount } from "../shared/store";
export { advanceBottoms, startBottoms } from "./bottoms";
export { placeNet } from "./net";
export { advance, edgeCount, expandedCount, findParent, overflowingState, placeSearch } from "./search";
export { placeSightings } from "./sightings";
export { hopeFrom } from "./hope";
