export interface BpmnOptions {
  /** Whether messages between two pools may overtake each other. By default they may. */
  messages?: "unordered" | "fifo";
  /** The most instances of a parallel multi-instance activity whose number the file leaves open. */
  instances?: number;
  /** `false` skips the search for repairs. */
  repairs?: boolean;
}
