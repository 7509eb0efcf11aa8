export interface TimedOptions {
  /** Reads the formulas of a BPMN diagram over its tokens alone, ignoring time. */
  untimed?: boolean;
  /** Counts only runs in which a step that is possible again and again, or for good, is taken. */
  fair?: boolean;
  /** Whether runs with endlessly many steps in a bounded time count. They do in UPPAAL and TChecker files. */
  zeno?: "count" | "ignore";
  /** Which run to show as evidence. Without it, the first that is found. */
  trace?: "shortest" | "fastest";
  /** Whether a step that can happen does so at once. BPMN is eager and DD-LOTOS lazy, unless the file says otherwise. */
  urgency?: "eager" | "lazy";
  /** Whether the outside world may send what the model waits for. It is open by default. */
  environment?: "open" | "closed";
  /** Whether a proper end is exempt from `deadlock`, as it is by default. */
  ends?: "rest" | "deadlock";
  /** Times of tasks, timers and actions, each as "NAME=5min" or "NAME=2..4". The name "*" serves all that have none. */
  duration?: string[];
  /** The most messages in a channel, or tokens on a flow. */
  capacity?: number;
}

export const DEFAULT_CAPACITY = 4;

/** The values of the options that are a choice of words. */
export const TIMED_CHOICES = {
  zeno: ["count", "ignore"],
  trace: ["shortest", "fastest"],
  urgency: ["eager", "lazy"],
  environment: ["open", "closed"],
  ends: ["rest", "deadlock"],
} as const;
