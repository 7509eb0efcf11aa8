import type { Expression } from "../../base/expression.js";
import { asksDeadlock } from "./clauses.js";
import type { Inquiry } from "./plan.js";
import { runToGoal, type TimedRun } from "./runs.js";
import { type Session, withSearch } from "./search.js";

/** A run to a state that meets the goal, if there is one. */
export async function reach(
  inquiry: Omit<Inquiry, "keeps"> & { goal: Expression },
  session: Session,
): Promise<TimedRun | undefined> {
  const deadlocks = asksDeadlock(inquiry.goal);
  // The coarse abstraction is much smaller, and can only err towards a deadlock.
  if (deadlocks) {
    const mayExist = await withSearch({ ...inquiry, keeps: "inclusion" }, session, (search) => {
      if (!search.found) search.demandComplete();
      return search.found !== undefined;
    });
    if (!mayExist) return undefined;
  }
  return withSearch({ ...inquiry, keeps: deadlocks ? "bisimulation" : "reachability" }, session, (search) => {
    if (search.found) return runToGoal(search)!;
    search.demandComplete();
    return undefined;
  });
}
