import { InputError } from "../../base/errors.js";
import type { Problem } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import type { Element } from "../../engines/nets/net.js";
import { UniqueIds } from "../nets/unique-ids.js";
import type { XmlElement } from "../xml/read.js";
import type { Condition, Routing, Workflow, WorkflowTask } from "./workflow.js";

/** Reads the <processControlElements> of a net. */
export function parseWorkflow(container: XmlElement, warnings: Problem[]): Workflow {
  return new WorkflowParser(container, warnings).parse();
}

interface Declared {
  xml: XmlElement;
  isTask: boolean;
  index: number;
}

class WorkflowParser {
  private readonly conditions: Condition[] = [];
  private readonly tasks: WorkflowTask[] = [];
  private readonly declared = new Map<string, Declared>();
  private readonly ids = new UniqueIds((id) => this.declared.has(id));

  constructor(
    private readonly container: XmlElement,
    private readonly warnings: Problem[],
  ) {}

  parse(): Workflow {
    for (const name of ["inputCondition", "outputCondition"]) this.declareEnd(name);
    for (const xml of this.container.children) {
      if (!["task", "condition", "inputCondition", "outputCondition"].includes(xml.name)) {
        throw new InputError(`<${xml.name}> is neither a task nor a condition`, xml.at);
      }
      this.declare(xml);
    }
    for (const source of this.declared.values()) this.connect(source);
    for (const { xml, isTask, index } of this.declared.values()) if (isTask) this.readRegion(xml, this.tasks[index]);
    return { conditions: this.conditions, tasks: this.tasks };
  }

  private declareEnd(name: string): void {
    const [first, ...others] = this.container.childrenNamed(name);
    if (!first) throw new InputError(`the net has no <${name}>`, this.container.at);
    const second = others.find((other) => other.attribute("id") !== first.attribute("id"));
    if (second) throw new InputError(`the net has a second <${name}>`, second.at);
    this.declare(first);
  }

  // One old editor repeats a whole element for each flow into it.
  private declare(xml: XmlElement): void {
    const id = xml.required("id");
    const earlier = this.declared.get(id)?.xml;
    if (earlier === xml || (earlier && controlFlowOf(earlier) === controlFlowOf(xml))) return;
    if (earlier) throw new InputError(`the id ${quoted(id)} is used twice`, { ...xml.at, element: id });
    const { line, column } = xml.at;
    const element = { id, name: xml.child("name")?.text || id, line, column };
    const isTask = xml.name === "task";
    const count = isTask ? this.tasks.push(taskOf(xml, element)) : this.conditions.push(element);
    this.declared.set(id, { xml, isTask, index: count - 1 });
  }

  private connect(source: Declared): void {
    const targets = new Set<Declared>();
    for (const flow of source.xml.childrenNamed("flowsInto")) {
      const reference = flow.child("nextElementRef");
      if (!reference) throw new InputError("<flowsInto> lacks its <nextElementRef>", flow.at);
      const target = this.lookUp(reference, source.xml, "flows into");
      if (targets.has(target)) continue;
      targets.add(target);
      if (!source.isTask && !target.isTask) {
        const [from, to] = [source, target].map(({ index }) => this.conditions[index]);
        const message = `the condition ${quoted(from.name)} flows into the condition ${quoted(to.name)}; put a task between them`;
        throw new InputError(message, { ...reference.at, element: from.id });
      }
      const condition = !source.isTask ? source.index : !target.isTask ? target.index : this.hide(source, target);
      if (source.isTask) this.tasks[source.index].outputs.push(condition);
      if (target.isTask) this.tasks[target.index].inputs.push(condition);
    }
  }

  /** Adds the implicit condition of a flow between two tasks, under the id that YAWL gives it. */
  private hide({ index: from }: Declared, { index: to }: Declared): number {
    const [source, target] = [this.tasks[from], this.tasks[to]];
    const id = this.ids.claim(`c{${source.id}_${target.id}}`);
    const name = `${source.name} → ${target.name}`;
    return this.conditions.push({ id, name, line: source.line, column: source.column, implicit: { from, to } }) - 1;
  }

  private readRegion(xml: XmlElement, task: WorkflowTask): void {
    for (const entry of xml.children) {
      if (entry.name === "removesTokens") {
        const { isTask, index } = this.lookUp(entry, xml, "cancels");
        (isTask ? task.cancelledTasks : task.cancelledConditions).push(index);
      } else if (entry.name === "removesTokensFromFlow") {
        this.cancelFlow(entry, task);
      }
    }
    if (task.cancelledTasks.length > 1) task.cancelledTasks = [...new Set(task.cancelledTasks)];
    if (task.cancelledConditions.length > 1) task.cancelledConditions = [...new Set(task.cancelledConditions)];
  }

  private cancelFlow(entry: XmlElement, task: WorkflowTask): void {
    const ids = ["flowSource", "flowDestination"].map((end) => entry.child(end)?.attribute("id") ?? "");
    const [from, to] = ids.map((id) => this.declared.get(id));
    const flows = from?.isTask && to?.isTask ? this.tasks[from.index].outputs : [];
    const condition = flows.find((output) => this.conditions[output].implicit?.to === to?.index);
    if (condition !== undefined) {
      task.cancelledConditions.push(condition);
      return;
    }
    const message = `${quoted(task.name)} cancels a flow from ${quoted(ids[0])} to ${quoted(ids[1])}, but no such flow joins two tasks`;
    this.warnings.push({ message, ...entry.at, element: task.id });
  }

  private lookUp(reference: XmlElement, owner: XmlElement, verb: string): Declared {
    const id = reference.required("id");
    const found = this.declared.get(id);
    if (found) return found;
    const element = owner.required("id");
    const message = `${quoted(element)} ${verb} ${quoted(id)}, but the net has no such task or condition`;
    throw new InputError(message, { ...reference.at, element });
  }
}

function taskOf(xml: XmlElement, { id, name, line, column }: Element): WorkflowTask {
  return {
    id,
    name,
    line,
    column,
    join: routingOf(xml, "join", "xor"),
    split: routingOf(xml, "split", "and"),
    inputs: [],
    outputs: [],
    cancelledConditions: [],
    cancelledTasks: [],
    decomposesTo: xml.child("decomposesTo")?.attribute("id"),
    multipleInstances: xml.attribute("type")?.includes("MultipleInstance"),
  };
}

function routingOf(task: XmlElement, side: "join" | "split", undecorated: Routing): Routing {
  const decorator = task.child(side);
  if (!decorator) return undecorated;
  const code = decorator.required("code").toLowerCase();
  if (code === "and" || code === "or" || code === "xor") return code;
  const message = `the ${side} is ${quoted(code)}, but must be 'and', 'or' or 'xor'`;
  throw new InputError(message, { ...decorator.at, element: task.attribute("id") });
}

function controlFlowOf(xml: XmlElement): string {
  return JSON.stringify([xml.name, xml.attribute("id"), xml.attribute("code"), xml.children.map(controlFlowOf)]);
}
