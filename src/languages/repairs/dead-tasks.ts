import type { NetModel } from "../../engines/nets/model.js";

/** The same model, which puts in `deadTasks` the ids of the tasks that a check finds dead. Findings do not name them all. */
export function notingDeadTasks(model: NetModel, deadTasks: Set<string>): NetModel {
  return {
    ...model,
    explain: (fault) => {
      if (fault.kind === "dead-tasks") for (const { id } of fault.tasks) deadTasks.add(id);
      return model.explain?.(fault);
    },
  };
}
