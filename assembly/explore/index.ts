export { indexRecords, placeStore, storedCount } from "../shared/store";
export { advanceBottoms, startBottoms } from "./bottoms";
export { placeNet } from "./net";
export {
  advance,
  begin,
  beginLevel,
  edgeCount,
  expandedCount,
  findParent,
  overflowingState,
  placeSearch,
  reachedCount,
  receive,
  skipWaiting,
} from "./search";
export { placeSightings } from "./sightings";
export { hopeFrom } from "./hope";
export { placeOutboxes, post } from "./outboxes";
export { placeStubborn } from "./stubborn";
export { placeLookups } from "./lookups";
