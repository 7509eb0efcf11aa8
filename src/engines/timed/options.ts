export interface TimedOptions {
  /** Reads the formulas of a BPMN diagram over its tokens alone, ignoring time. */
  untimed?: boolean;
}
