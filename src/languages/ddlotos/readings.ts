// Parses a specification and settles what its text leaves open, with a warning for each lenient reading.
import { parse } from "#parsers/ddlotos";
import { InputError } from "../../base/errors.js";
import { anyOf, binary, type Expression, flatten, rewrite } from "../../base/expression.js";
import type { Location, Problem } from "../../base/report.js";
import { counted, listed, quoted } from "../../base/wording.js";
import { checkLength, parseWith } from "../parse.js";
import { type Behaviour, partsOf, type Process, type Specification, STOP } from "./syntax.js";

const MOST_MEGABYTES = 4;

/** Collects warnings, each once for a place. */
export class Notes {
  private readonly problems = new Map<string, Problem>();

  readonly add = (message: string, at: Location = {}): void => {
    this.problems.set(`${message} ${at.line}`, { message, ...at });
  };

  get all(): Problem[] {
    return [...this.problems.values()].sort((left, right) => (left.line ?? 0) - (right.line ?? 0));
  }
}

export function readSpecification(text: string, notes: Notes): Specification {
  checkLength(text, MOST_MEGABYTES, "a DD-LOTOS file");
  const parsed = parseWith<Specification>(parse, text, { note: notes.add });
  const reader = new Reader(parsed, notes);
  const declarations = [...parsed.declarations];
  const timed = parsed.processes.find(({ parameters }) => parameters.includes("timer"));
  if (timed && !declarations.some((each) => "name" in each && each.name === "timer")) {
    notes.add("the parameter 'timer' is read as a clock, which runs from the start until a 'reset(timer)'", timed.at);
    declarations.push({ kind: "clock", name: "timer" });
  }
  return {
    ...parsed,
    declarations,
    localities: parsed.localities.map(({ name, behaviour }) => ({ name, behaviour: reader.settle(behaviour) })),
    processes: parsed.processes.map((process) => ({ ...process, body: reader.settle(process.body) })),
  };
}

class Reader {
  private readonly processes = new Map<string, Process>();
  /** The names that are declared, bound or passed somewhere, and so cannot be words that lack their quotes. */
  private readonly variables = new Set<string>();

  constructor(
    { processes, declarations }: Specification,
    private readonly notes: Notes,
  ) {
    for (const process of processes) {
      if (this.processes.has(process.name))
        throw new InputError(`${quoted(process.name)} is defined twice`, process.at);
      this.processes.set(process.name, process);
      for (const name of process.parameters) this.variables.add(name);
    }
    for (const declaration of declarations) if ("name" in declaration) this.variables.add(declaration.name);
  }

  settle(node: Behaviour): Behaviour {
    if (node.kind === "then") return this.sequence(node.operands[0], node.operands[1]);
    if (this.isAction(node)) return this.sequence(node, undefined);
    if (node.kind === "call") return this.call(node);
    if (!("operands" in node)) return node;
    const operands = partsOf(node).map((part) => this.settle(part));
    return { ...node, operands, ...(node.kind === "guard" && { test: this.condition(node.test) }) } as Behaviour;
  }

  private isAction(node: Behaviour): boolean {
    return (
      node.kind === "step" || (node.kind === "call" && !this.processes.has(node.name) && !node.gates && !node.operands)
    );
  }

  private sequence(first: Behaviour, rest: Behaviour | undefined): Behaviour {
    const next = rest && this.settle(rest);
    if (this.isAction(first)) {
      if (!next) this.notes.add("nothing follows this action, so 'stop' does", first.at);
      if (first.kind === "step")
        return { ...first, test: first.test && this.condition(first.test), operands: [next ?? STOP] };
      return {
        kind: "step",
        parts: [{ kind: "action", name: (first as { name: string }).name }],
        operands: [next ?? STOP],
        at: first.at,
      };
    }
    this.notes.add(
      next ? "';' after a behaviour that is no action is read as '>>'" : "a stray ';' is ignored",
      first.at,
    );
    return next ? { kind: "enable", operands: [this.settle(first), next], at: first.at } : this.settle(first);
  }

  private call(node: Behaviour & { kind: "call" }): Behaviour {
    const process = this.processes.get(node.name);
    if (!process) throw new InputError(`no process is called ${quoted(node.name)}`, node.at);
    const {
      gates = process.gates,
      operands = process.parameters.map((name): Expression => ({ kind: "name", name, at: node.at })),
    } = node;
    if (gates.length !== process.gates.length || operands.length !== process.parameters.length) {
      const wanted = `${counted(process.gates.length, "gate")} and ${counted(process.parameters.length, "argument")}`;
      throw new InputError(`${quoted(node.name)} takes ${wanted}`, node.at);
    }
    const missing = [...(node.gates ? [] : process.gates), ...(node.operands ? [] : process.parameters)];
    if (missing.length > 0)
      this.notes.add(`this call of ${quoted(node.name)} passes ${listed(missing.map(quoted))} by name`, node.at);
    return { ...node, gates, operands };
  }

  // In "v = 'A' or b", the bare name is another word for v.
  private condition(test: Expression): Expression {
    return rewrite(test, (node) => {
      const [first, ...others] = flatten(node, "||");
      const isWord = (each: Expression): boolean => each.kind === "name" && !this.variables.has(each.name);
      if (
        first.kind !== "binary" ||
        first.operator !== "==" ||
        first.operands[1].kind !== "label" ||
        !others.some(isWord)
      )
        return undefined;
      const spelt = others.map((other) => {
        if (other.kind !== "name" || !isWord(other)) return this.condition(other);
        this.notes.add(`the bare name ${other.name} is read as one more quoted value in this comparison`, other.at);
        return binary("==", first.operands[0], { ...other, kind: "label" });
      });
      return anyOf([first, ...spelt]);
    });
  }
}
