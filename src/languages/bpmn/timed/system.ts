// A diagram's DD-LOTOS as a timed system that is asked and answered in the diagram's own elements.
import { InputError } from "../../../base/errors.js";
import { type Expression, rewrite } from "../../../base/expression.js";
import type { Table } from "../../../base/figure.js";
import type { Finding, Problem, Result, Step } from "../../../base/report.js";
import { counted, listed, quoted } from "../../../base/wording.js";
import { tokensByElement } from "../../../engines/nets/replay.js";
import { valueIn } from "../../../engines/timed/clauses.js";
import { DEFAULT_CAPACITY, type TimedOptions } from "../../../engines/timed/options.js";
import { inUnits, type Unit, UNITS } from "../../automata/times.js";
import { needsClock } from "../../ddlotos/configurations.js";
import { printSpecification } from "../../ddlotos/print.js";
import { Notes } from "../../ddlotos/readings.js";
import type { Specification } from "../../ddlotos/syntax.js";
import { SpecificationSystem, type Translation } from "../../ddlotos/system.js";
import { type FlowNode, isActivity, mention, nameOf } from "../diagram.js";
import { canOverlap } from "../lower/activities.js";
import type { Lowered } from "../lower/lowered.js";
import { mixersIn } from "../lower/mixing.js";
import { resolveName } from "../names.js";
import { qualified } from "../qualify.js";
import { isLast, type TimedNet, timedNetOf } from "./timed-net.js";
import type { Time, Times } from "./times.js";
import { Translator } from "./translate.js";

const WAITING = ["no-time-limit", "never-reached", "deadline-missed"];

export class DiagramSystem extends SpecificationSystem {
  figures: Table[] = [];
  warnings: Problem[] = [];
  private readonly tokens: Expression[];

  private constructor(
    readonly lowered: Lowered,
    readonly net: TimedNet,
    readonly translator: Translator,
    private readonly source: Specification,
    private readonly capacity: number,
  ) {
    super(source, { capacity }, new Notes(), translationOf(lowered, net, translator, capacity));
    this.tokens = lowered.net.places.map((_, place) => this.valueOf(translator.holders[place]));
  }

  static of(lowered: Lowered, { byNode, repeats, warnings }: Times, options: TimedOptions): DiagramSystem {
    const { urgency = "eager", environment = "open", ends = "rest", capacity = DEFAULT_CAPACITY } = options;
    const unit = unitFor([...byNode.values()]);
    const net = timedNetOf(lowered, byNode, { isOpen: environment === "open", isLazy: urgency === "lazy" });
    const translator = new Translator(lowered, net, unit.seconds);
    const source = translator.specification([
      { kind: "unit", name: unit.name },
      { kind: "assume", urgency, environment, ends },
    ]);
    const system = new DiagramSystem(lowered, net, translator, source, capacity);
    system.assumptions.push(
      "time counts from the start, and a pool that nothing in the diagram starts begins then",
      ...(repeats ? ["with time, a timer cycle that does not interrupt fires in each period"] : []),
      ...lowered.assumptions.filter((assumption) => !assumption.startsWith("an untimed check")),
      ...lowered.approximations.map(({ message }) => message),
    );
    system.warnings = warnings;
    if ([...byNode.values()].some(({ source }) => source !== "unknown")) system.figures = [tableOf(byNode, unit)];
    else system.assumptions.push("no time is known, so each task and timer may take any time; --duration bounds it");
    return system;
  }

  text(): string {
    return printSpecification(this.source);
  }

  /** The tasks that had too few places for their runs, if that is the reason given, and that may get one more. */
  overlapping(reason: string): FlowNode[] {
    const { graph, options } = this.lowered;
    return graph.diagram.nodes.filter(
      (node) =>
        isActivity(node) &&
        canOverlap(graph, node) &&
        (options.overlaps?.get(node.id) ?? 1) < this.capacity &&
        reason === tooManyRuns(this.lowered, node, this.capacity),
    );
  }

  /** A condition on the places of the net, as a formula may hold it. */
  conditionOn(places: Expression): Expression {
    return rewrite(places, (node) => (node.kind === "variable" ? this.tokens[node.index] : undefined));
  }

  override describe(values: ArrayLike<number>): Pick<Step, "tokens"> {
    return {
      tokens: tokensByElement(
        this.lowered.net,
        this.tokens.map((tokens) => valueIn(tokens, values)),
      ),
    };
  }

  qualify(answer: Result): Result {
    const { approximations } = this.lowered;
    const result = {
      ...answer,
      ...(answer.findings && { findings: answer.findings.map((each) => this.placed(each)) }),
    };
    return approximations.length === 0 ? result : qualified(result, approximations);
  }

  /** Says where the tokens are at the end of a run that waits or is late. */
  private placed(finding: Finding): Finding {
    const { code, message, witness } = finding;
    if (!WAITING.includes(code) || !witness || witness.loopFrom !== undefined) return finding;
    const { graph } = this.lowered;
    const held = Object.keys(witness.steps.at(-1)?.tokens ?? witness.initial ?? {});
    const nodes = held.flatMap((id) => graph.nodes.get(graph.flows.get(id)?.target ?? id) ?? []);
    const holders = [...new Set(nodes)].filter((node) => node.kind !== "end" || !held.includes(node.id));
    if (holders.length === 0) return finding;
    const where = `, at ${listed(holders.map((node) => graph.describe(node)))}`;
    return {
      ...finding,
      message: message.replace(/;|$/, (end) => where + end),
      elements: holders.map(({ id }) => id),
      line: holders[0].line,
    };
  }
}

function tooManyRuns({ options }: Lowered, task: FlowNode, capacity: number): string {
  const most = options.overlaps?.get(task.id) ?? 1;
  const remedy = most < capacity ? ", which only a check can follow" : "; raise the limit with --capacity";
  return `${mention(task)} can have more than ${counted(most, "run")} at once${remedy}`;
}

function translationOf(lowered: Lowered, net: TimedNet, translator: Translator, capacity: number): Translation {
  const { graph } = lowered;
  const places = new Map(translator.holders.map((holder, place) => [holder, net.places[place]]));
  const isTimed = net.steps.some(({ window }) => window && needsClock(window.span));
  return {
    isPunctual: net.steps.every(({ window }) => !window || window.place !== undefined || !needsClock(window.span)),
    tell({ kind, step, action }) {
      const task = kind === "end" ? translator.tasks.get(action!) : undefined;
      if (task) return { label: `${nameOf(task)} ends`, element: task.id, minor: true };
      const origin = step && translator.origins.get(step);
      if (!origin || origin.role === "work") return { label: "" };
      const label = nameOf(origin.node) + (origin.role === "finish" ? " ends" : "");
      return { label, element: origin.node.id, minor: origin.minor && origin.armedBy === undefined };
    },
    mention(channel) {
      const { element } = places.get(channel)!;
      const target =
        graph.flows.get(element)?.target ?? graph.diagram.messageFlows.find(({ id }) => id === element)?.target;
      const node = graph.nodes.get(target ?? element);
      return node ? (target ? `the flow into ${mention(node)}` : mention(node)) : quoted(element);
    },
    crowding(channel, isAged) {
      const { kind, element } = places.get(channel)!;
      const mixer = kind === "instances" && mixersIn(graph, element, { timed: true })[0];
      if (mixer) return `two instances of a pool can run at once, and ${mention(mixer)} could mix them up`;
      if (kind === "compensable")
        return `${mention(graph.node(element))} can run again before it is compensated, which the timed check cannot follow`;
      if (!isTimed || kind !== "running") return undefined;
      const node = graph.node(element);
      if (canOverlap(graph, node)) return isAged ? tooManyRuns(lowered, node, capacity) : undefined;
      // Its runs share their content and their timers, so that one would wait for another.
      return `${mention(node)} can have two runs at once, which the timed check follows only in a task without loop marker or boundary event`;
    },
    resolve(name, valueOf) {
      const tokens = resolveName(lowered, name);
      return (
        tokens &&
        rewrite(tokens, (node) => (node.kind === "variable" ? valueOf(translator.holders[node.index]) : undefined))
      );
    },
    completing(name) {
      const label = name.replace(/\s+/g, " ").trim().toLowerCase();
      const nodes = graph.nodes.has(name)
        ? [graph.node(name)]
        : graph.diagram.nodes.filter((node) => node.label.toLowerCase() === label);
      if (nodes.length > 1) throw new InputError(`several elements are labelled ${quoted(name)}; name one by its id`);
      const steps = net.steps.filter(
        (step) => step.passes?.includes(nodes[0]) || (step.node === nodes[0] && isLast(step, net)),
      );
      return nodes.length > 0 ? steps.map((step) => translator.actionOf(step)) : undefined;
    },
  };
}

/** The longest unit up to days in which all times are whole, and not all 1. Minutes, if no time is known. */
function unitFor(times: Time[]): Unit {
  const ends = times.flatMap(({ span }) => [span.least, span.most]).filter((end) => end > 0 && end < Infinity);
  const fits = ({ name, seconds }: Unit): boolean =>
    ends.length === 0
      ? name === "minutes"
      : name !== "weeks" &&
        (seconds <= 1 || ends.some((end) => end > seconds)) &&
        ends.every((end) => Number.isInteger(inUnits({ least: end, most: end }, seconds).least));
  return UNITS.find(fits) ?? UNITS.at(-1)!;
}

function tableOf(times: Map<FlowNode, Time>, unit: Unit): Table {
  const rows = Array.from(times, ([node, { span, source }]) => {
    const { least, most } = inUnits(span, unit.seconds);
    const time =
      source === "unknown"
        ? "any"
        : least === most
          ? String(least)
          : most === Infinity
            ? `${least} or more`
            : `${least} to ${most}`;
    return [nameOf(node), isActivity(node) ? "task" : "timer", time, source];
  });
  return { kind: "table", title: "Times", columns: ["element", "kind", unit.name, "source"], rows };
}
