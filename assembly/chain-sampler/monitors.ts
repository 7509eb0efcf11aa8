// A monitor decides one property on the present path. Monitor i reads two flags of each state: bit 2i says that its goal
// holds, and bit 2i + 1 that the path cannot go on towards the goal.

export enum Kind {
  Until,
  Next,
  RewardUntil,
  CumulativeReward,
  InstantReward,
}

/** The paths of one block, whose outcomes are kept. */
export const BLOCK: u32 = 4096;
const MOST_MONITORS: u32 = 14;


@unmanaged
class Monitor {
  from: f64;
  to: f64;
  /** The outcome of a path that reaches the goal, and of one that does not. */
  success: f64;
  failure: f64;
  /** The reward of the path so far. */
  earned: f64;
  kind: Kind;
  /** Which of the model's observations is its reward. */
  observation: u32;
}

const monitors = memory.data(MOST_MONITORS * offsetof<Monitor>(), 8);

export let monitorCount: u32 = 0;
/** For each monitor, an f64 for each path of the block: the outcome, or NaN if the path was left undecided. */
export let outcomes: usize = 0;

export function placeOutcomes(address: usize): void {
  outcomes = address;
}

export function addMonitor(kind: Kind, from: f64, to: f64, success: f64, failure: f64, observation: u32): void {
  const monitor = monitorAt(monitorCount++);
  monitor.kind = kind;
  monitor.from = from;
  monitor.to = to;
  monitor.success = success;
  monitor.failure = failure;
  monitor.observation = observation;
}


@inline
export function monitorAt(index: u32): Monitor {
  return changetype<Monitor>(monitors + index * offsetof<Monitor>());
}

/** What the functions below give while the outcome is open. */
export const OPEN: f64 = -1;

/** Judges a state that is occupied from `enter` until just before `leave`. `flags` are shifted to this monitor's. */
@inline
export function judgeUntil(monitor: Monitor, flags: u32, enter: f64, leave: f64): f64 {
  const isGoal = (flags & 1) != 0;
  if (isGoal && enter >= monitor.from) return monitor.success;
  if (flags & 2) return monitor.failure;
  if (isGoal && leave > monitor.from) return monitor.success;
  return leave > monitor.to || leave == Infinity ? monitor.failure : OPEN;
}

/** Judges the second state of a path. */
@inline
export function judgeNext(monitor: Monitor, flags: u32, enter: f64): f64 {
  return (flags & 1) != 0 && enter >= monitor.from && enter <= monitor.to ? monitor.success : monitor.failure;
}

/** Judges a state that is worth `reward`, for a stay or for each unit of time. */
export function judgeReward(monitor: Monitor, flags: u32, enter: f64, leave: f64, meanStay: f64, reward: f64): f64 {
  if (monitor.kind == Kind.InstantReward) return leave > monitor.to ? reward : OPEN;
  if (monitor.kind == Kind.CumulativeReward) {
    monitor.earned += reward * (min(leave, monitor.to) - enter);
    return leave >= monitor.to ? monitor.earned : OPEN;
  }
  if (flags & 1) return monitor.earned;
  // The mean stay has the same expectation as the one that was drawn, and less variance.
  monitor.earned += reward * meanStay;
  return (flags & 2) != 0 || leave == Infinity ? Infinity : OPEN;
}
