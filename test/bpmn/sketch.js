// Diagrams for tests: a short notation, the plain data that it stands for, and their XML.
import { escapeXml } from "../../src/languages/xml/escape.js";

const TAGS = {
  start: "startEvent",
  end: "endEvent",
  catch: "intermediateCatchEvent",
  throw: "intermediateThrowEvent",
  boundary: "boundaryEvent",
  task: "task",
  receive: "receiveTask",
  sub: "subProcess",
  handler: "subProcess",
  transaction: "transaction",
  call: "callActivity",
  xor: "exclusiveGateway",
  and: "parallelGateway",
  or: "inclusiveGateway",
  race: "eventBasedGateway",
  complex: "complexGateway",
};

/**
 * Each line is a chain such as `start s > task a loop=2 > end e`, where `>` is a sequence flow, `?` a conditional one and
 * `~` a message flow. A node is declared by its type and named by its id thereafter. A line may begin with `ID:`, the
 * process or sub-process of its new nodes, which is `P` by default. `_` in a label is a space.
 */
export function sketch(...lines) {
  const drawing = { nodes: [], flows: [], messages: [] };
  for (const line of lines) {
    const [, container = "P", chain] = /^(?:(\w+): )?(.*)$/.exec(line);
    const parts = chain.split(/ ([>?~]) /);
    const ids = parts.map((part) => {
      const [type, id, ...settings] = part.split(" ");
      if (id === undefined) return type;
      const pairs = settings.map((setting) => [...setting.split("="), true]);
      drawing.nodes.push({ type, id, container, ...Object.fromEntries(pairs) });
      return id;
    });
    for (let index = 1; index < parts.length; index += 2) {
      const [source, link, target] = ids.slice(index - 1, index + 2);
      const flow = { id: `${source}_${target}`, source, target, conditional: link === "?" };
      (link === "~" ? drawing.messages : drawing.flows).push(flow);
    }
  }
  return drawing;
}

function element(tag, attributes, content = "") {
  const written = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const opening = tag + written.map(([name, value]) => ` ${name}="${escapeXml(String(value))}"`).join("");
  return content ? `<${opening}>\n${content}</${tag}>\n` : `<${opening}/>\n`;
}

function definitionOf({ on, key }) {
  if (!on) return "";
  const reference = { link: "name", compensate: "activityRef" }[on] ?? `${on}Ref`;
  return element(`${on}EventDefinition`, { [reference]: key && (reference === `${on}Ref` ? `${on}.${key}` : key) });
}

/** `loop` and `instances` are a number of runs, in sequence or in parallel, or stand alone to leave it open. */
function markerOf({ loop, instances }) {
  if (loop === true) return element("standardLoopCharacteristics", {});
  const count = loop ?? instances;
  if (!count) return "";
  const cardinality = count === true ? "" : `<loopCardinality>${count}</loopCardinality>`;
  return element("multiInstanceLoopCharacteristics", { isSequential: loop !== undefined }, cardinality);
}

export function xmlOf({ nodes, flows, messages }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const nodeXml = (node) => {
    const { type, id, label = id, at, keeps, calls, otherwise, undo } = node;
    const attributes = {
      id,
      name: label === true ? undefined : label.replaceAll("_", " "),
      attachedToRef: at,
      [type === "boundary" ? "cancelActivity" : "isInterrupting"]: keeps && "false",
      triggeredByEvent: type === "handler" || undefined,
      calledElement: calls,
      default: otherwise && `${id}_${otherwise}`,
    };
    const association = undo ? element("association", { id: `${id}_${undo}`, sourceRef: id, targetRef: undo }) : "";
    return element(TAGS[type], attributes, definitionOf(node) + markerOf(node) + contentOf(id)) + association;
  };
  const flowXml = (tag) => (flow) => {
    const condition = flow.conditional ? "<conditionExpression>yes</conditionExpression>" : "";
    return element(tag, { id: flow.id, sourceRef: flow.source, targetRef: flow.target }, condition);
  };
  const contentOf = (container) =>
    [
      ...nodes.filter((node) => node.container === container).map(nodeXml),
      ...flows.filter(({ source }) => byId.get(source).container === container).map(flowXml("sequenceFlow")),
    ].join("");
  const processes = [...new Set(nodes.map(({ container }) => container))].filter((id) => !byId.has(id));
  const pools = [...processes, "Outside"].map((id) =>
    element("participant", id === "Outside" ? { id } : { id: `pool${id}`, name: id, processRef: id }),
  );
  const coded = nodes.filter(({ on, key }) => key && ["signal", "error", "escalation"].includes(on));
  const roots = [
    ...new Set(coded.map(({ on, key }) => element(on, { id: `${on}.${key}` }))),
    messages.length > 0
      ? element("collaboration", { id: "all" }, [...pools, ...messages.map(flowXml("messageFlow"))].join(""))
      : "",
    ...processes.map((id) => element("process", { id }, contentOf(id))),
  ];
  return element("definitions", { xmlns: "http://www.omg.org/spec/BPMN/20100524/MODEL", id: "sketch" }, roots.join(""));
}

export const bpmn = (...lines) => ({ name: "sketch.bpmn", content: xmlOf(sketch(...lines)) });
