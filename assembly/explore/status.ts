/** How a slice ended. */
export enum Status {
  Done = 0,
  More = 1,
  /** The host must enlarge a region, then call again. */
  Full = 2,
  /** A count does not fit its field. */
  Overflow = 3,
}
