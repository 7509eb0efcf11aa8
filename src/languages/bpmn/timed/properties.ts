// The timed properties that a diagram has by name.
import { allOf, anyOf, type Expression, not } from "../../../base/expression.js";
import type { Finding } from "../../../base/report.js";
import { marked } from "../../../engines/nets/conditions.js";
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
        if (await isPossible(ask, [done(timer)])) return undefined;
        const isAwaited = await isPossible(ask, rivalsOf(steps, system).map(done));
        return advice(
          "timer-never-fires",
          `${mention(timer)} can never fire${isAwaited ? ": something else always comes first" : ""}`,
          timer,
        );
      }),

    "timers-can-lose": (ask, system) =>
      forEachTimer(system, async (timer, steps) => {
        const racing = steps.filter(({ take, armedBy }) => take.includes(armedBy!));
        const rivals = rivalsOf(racing, system);
        const outrun = racing.flatMap(({ armedBy, isActive }) =>
          isActive ? [system.conditionOn(allOf([marked(armedBy!), not(isActive)]))] : [],
        );
        const defeats = [...rivals.map(done), ...outrun];
        if (defeats.length === 0 || (await isPossible(ask, defeats)) || !(await isPossible(ask, [done(timer)])))
          return undefined;
        const beaten = outrun.length > 0 ? "what it interrupts" : rivals.map(mention).join(" or ");
        return advice("timer-always-wins", `${mention(timer)} always fires before ${beaten} is through`, timer);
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

/** The other elements that take the token for which a timer waits, or end what its event sub-process lies in. */
function rivalsOf(timerSteps: TimedStep[], { net, lowered: { graph } }: DiagramSystem): FlowNode[] {
  const defeats = ({ node, take, reset }: TimedStep, timer: TimedStep): boolean =>
    take.includes(timer.armedBy!) ||
    (reset.includes(timer.armedBy!) &&
      (node.kind === "end" || node.kind === "throw") &&
      node.container === graph.nodes.get(timer.node.container)?.container &&
      timer.isActive !== undefined);
  const rivals = net.steps.filter((step) =>
    timerSteps.some((timer) => timer.node !== step.node && defeats(step, timer)),
  );
  return [...new Set(rivals.map(({ node }) => node))];
}

function done({ id }: FlowNode): Expression {
  return { kind: "call", name: "done", operands: [{ kind: "label", name: id }] };
}

async function isPossible(ask: Ask, alternatives: Expression[]): Promise<boolean> {
  if (alternatives.length === 0) return false;
  const { verdict } = await ask({
    kind: "query",
    operator: "E",
    operands: [{ kind: "temporal", operator: "F", operands: [anyOf(alternatives)] }],
  });
  return verdict === "holds";
}

function advice(code: string, message: string, { id, line }: FlowNode): Finding {
  return { code, severity: "advice", message, elements: [id], line };
}
