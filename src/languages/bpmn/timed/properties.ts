// The timed properties that a diagram has by name.
import { anyOf, type Expression, not } from "../../../base/expression.js";
import type { Finding } from "../../../base/report.js";
import type { Answer, NamedProperty } from "../../../engines/timed/model.js";
import { type FlowNode, mention } from "../diagram.js";
import type { PROPERTY_NAMES } from "./index.js";
import type { DiagramSystem } from "./system.js";
import type { TimedStep } from "./timed-net.js";

type Ask = Parameters<NamedProperty>[0];

const named = (name: string): Expression => ({ kind: "name", name });

export const properties: Record<(typeof PROPERTY_NAMES)[number], (ask: Ask, system: DiagramSystem) => Promise<Answer>> =
  {
    async "best-time"(ask) {
      const answer = await ask({ kind: "query", operator: "inf", operands: [named("ended"), named("time")] });
      if (answer.value !== undefined) return answer;
      return {
        ...answer,
        advice: true,
        findings: [{ code: "never-completes", severity: "warning", message: "no timed run completes", elements: [] }],
      };
    },

    async "worst-time"(ask) {
      const { witness, ...answer } = await ask({
        kind: "query",
        operator: "sup",
        operands: [not(named("ended")), named("time")],
      });
      if (answer.value !== "Infinity") return { ...answer, witness, advice: answer.verdict !== undefined || undefined };
      const message =
        witness!.loopFrom === undefined
          ? "after this run, something can take any time or wait for ever"
          : "this loop takes time, and can be repeated any number of times";
      return { ...answer, findings: [{ code: "no-time-limit", severity: "advice", message, elements: [], witness }] };
    },

    "timers-can-fire": (ask, system) =>
      forEachTimer(system, async (timer, steps) => {
        if (await canHappen(ask, [timer])) return undefined;
        const isAwaited = await canHappen(ask, rivalsOf(steps, system));
        return advice(
          "timer-never-fires",
          `${mention(timer)} can never fire${isAwaited ? ": something else always comes first" : ""}`,
          timer,
        );
      }),

    "timers-can-lose": (ask, system) =>
      forEachTimer(system, async (timer, steps) => {
        const rivals = rivalsOf(
          steps.filter(({ take, armedBy }) => take.includes(armedBy!)),
          system,
        );
        if (rivals.length === 0 || (await canHappen(ask, rivals)) || !(await canHappen(ask, [timer]))) return undefined;
        return advice(
          "timer-always-wins",
          `${mention(timer)} always fires before ${rivals.map(mention).join(" or ")} is through`,
          timer,
        );
      }),
  };

async function forEachTimer(
  { net }: DiagramSystem,
  check: (timer: FlowNode, steps: TimedStep[]) => Promise<Finding | undefined>,
): Promise<Answer> {
  const steps = net.steps.filter(({ armedBy }) => armedBy !== undefined);
  const findings: Finding[] = [];
  for (const timer of new Set(steps.map(({ node }) => node))) {
    const finding = await check(
      timer,
      steps.filter(({ node }) => node === timer),
    );
    if (finding) findings.push(finding);
  }
  return {
    verdict: findings.length > 0 ? "violated" : "holds",
    method: "zones",
    advice: true,
    ...(findings.length > 0 && { findings }),
  };
}

/** The other elements that take the token for which a timer waits. */
function rivalsOf(timerSteps: TimedStep[], { net }: DiagramSystem): FlowNode[] {
  const rivals = net.steps.filter(({ node, take }) =>
    timerSteps.some((timer) => timer.node !== node && take.includes(timer.armedBy!)),
  );
  return [...new Set(rivals.map(({ node }) => node))];
}

async function canHappen(ask: Ask, nodes: FlowNode[]): Promise<boolean> {
  if (nodes.length === 0) return false;
  const done = nodes.map(({ id }): Expression => ({
    kind: "call",
    name: "done",
    operands: [{ kind: "label", name: id }],
  }));
  const { verdict } = await ask({
    kind: "query",
    operator: "E",
    operands: [{ kind: "temporal", operator: "F", operands: [anyOf(done)] }],
  });
  return verdict === "holds";
}

function advice(code: string, message: string, { id, line }: FlowNode): Finding {
  return { code, severity: "advice", message, elements: [id], line };
}
