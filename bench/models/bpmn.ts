const NAMESPACE = "http://www.omg.org/spec/BPMN/20100524/MODEL";

const flow = (source: string, target: string): string =>
  `<sequenceFlow id="${source}_${target}" sourceRef="${source}" targetRef="${target}"/>`;

/** Branches of tasks between two gateways. With parallel ones it has (tasks + 1) ^ branches + 3 states. */
export function blockDiagram(branches: number, tasks: number, split = "parallel", join = split): string {
  const body = Array.from({ length: branches }, (_, branch) => {
    const ids = Array.from({ length: tasks }, (_, task) => `t${branch}.${task}`);
    const flows = [...ids, "join"].map((id, index) => flow(ids[index - 1] ?? "split", id));
    return [...ids.map((id) => `<task id="${id}"/>`), ...flows].join("\n");
  });
  return [
    `<definitions xmlns="${NAMESPACE}"><process id="block">`,
    `<startEvent id="start"/><${split}Gateway id="split"/><${join}Gateway id="join"/><endEvent id="end"/>`,
    flow("start", "split"),
    flow("join", "end"),
    ...body,
    "</process></definitions>",
  ].join("\n");
}
