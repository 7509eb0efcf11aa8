// The kind and the attributes of one flow node.
import type { FlowNode, Loop, Named, Trigger, TriggerKind } from "./diagram.js";
import type { BpmnDocument, ModdleElement } from "./document.js";

export const one = (element: ModdleElement | undefined, property: string): ModdleElement | undefined =>
  element?.[property] as ModdleElement | undefined;

export const many = (element: ModdleElement, property: string): ModdleElement[] =>
  (element[property] as ModdleElement[] | undefined) ?? [];

const textOf = (element: ModdleElement | undefined, property: string): string | undefined =>
  (element?.[property] as string | undefined)?.trim() || undefined;

const KINDS: Record<string, FlowNode["kind"] | undefined> = {
  "bpmn:ExclusiveGateway": "exclusive",
  "bpmn:ParallelGateway": "parallel",
  "bpmn:InclusiveGateway": "inclusive",
  "bpmn:EventBasedGateway": "event-based",
  "bpmn:ComplexGateway": "complex",
  "bpmn:StartEvent": "start",
  "bpmn:IntermediateCatchEvent": "catch",
  "bpmn:IntermediateThrowEvent": "throw",
  "bpmn:EndEvent": "end",
  "bpmn:BoundaryEvent": "boundary",
  "bpmn:CallActivity": "call",
};

export function kindOf(element: ModdleElement): FlowNode["kind"] | undefined {
  if (element.eventGatewayType === "Parallel") return "parallel";
  if (element.$instanceOf("bpmn:SubProcess")) return element.triggeredByEvent ? "event-sub-process" : "sub-process";
  return element.$instanceOf("bpmn:Task") ? "task" : KINDS[element.$type];
}

export function traitsOf(
  element: ModdleElement,
  document: BpmnDocument,
): Omit<FlowNode, keyof Named | "kind" | "container"> {
  const triggers = triggersOf(element);
  const called = document.find(textOf(element, "calledElement") ?? "");
  const compensates = (start: ModdleElement): boolean =>
    start.$type === "bpmn:StartEvent" && triggersOf(start).some(({ kind }) => kind === "compensate");
  const alwaysInterrupts = triggers.length > 0 && triggers.every(({ kind }) => kind === "error" || kind === "cancel");
  return {
    triggers,
    interrupts: alwaysInterrupts || (element.cancelActivity ?? element.isInterrupting) === true,
    attachedTo: one(element, "attachedToRef")?.id,
    isForCompensation: element.triggeredByEvent
      ? many(element, "flowElements").some(compensates)
      : element.isForCompensation === true,
    defaultFlow: one(element, "default")?.id,
    instantiates: element.instantiate === true && element.eventGatewayType !== "Parallel",
    needsAllTriggers: element.parallelMultiple === true,
    calledProcess: called?.$type === "bpmn:Process" ? called.id : undefined,
    variant:
      element.$type === "bpmn:Transaction"
        ? "transaction"
        : element.$type === "bpmn:AdHocSubProcess"
          ? "ad-hoc"
          : undefined,
    loop: loopOf(one(element, "loopCharacteristics")),
  };
}

function triggersOf(element: ModdleElement): Trigger[] {
  if (element.$type === "bpmn:ReceiveTask") return [{ kind: "message" }];
  const definitions = [...many(element, "eventDefinitions"), ...many(element, "eventDefinitionRef")];
  const triggers = definitions
    .filter((definition) => definition.$instanceOf("bpmn:EventDefinition"))
    .map((definition) => triggerOf(definition, element));
  // Some editors export an event marked "multiple" as cancel plus terminate, which its author never chose.
  return triggers.length > 1 ? triggers.filter(({ kind }) => kind !== "cancel" && kind !== "terminate") : triggers;
}

function triggerOf(definition: ModdleElement, event: ModdleElement): Trigger {
  const kind = definition.$type.replace(/^bpmn:|EventDefinition$/g, "").toLowerCase() as TriggerKind;
  const label = textOf(event, "name")?.replace(/\s+/g, " ").toLowerCase();
  switch (kind) {
    case "timer":
      return { kind, timer: timerOf(definition) };
    case "error":
    case "escalation": {
      const named = one(definition, `${kind}Ref`);
      return { kind, key: textOf(named, `${kind}Code`) ?? named?.id };
    }
    case "signal": {
      const signal = one(definition, "signalRef");
      return { kind, key: textOf(signal, "name") ?? signal?.id ?? label };
    }
    case "link": {
      const target = one(definition, "target") ?? definition;
      return { kind, key: textOf(target, "name") ?? textOf(target.$parent, "name") ?? label };
    }
    case "compensate":
      return { kind, key: one(definition, "activityRef")?.id, goesOn: definition.waitForCompletion === false };
    default:
      return { kind };
  }
}

function timerOf(definition: ModdleElement): Trigger["timer"] {
  const forms = [
    ["duration", "timeDuration"],
    ["cycle", "timeCycle"],
    ["date", "timeDate"],
  ] as const;
  return forms
    .map(([form, property]) => ({ form, text: textOf(one(definition, property), "body") ?? "" }))
    .find(({ text }) => text !== "");
}

function loopOf(marker: ModdleElement | undefined): Loop | undefined {
  if (!marker) return undefined;
  if (marker.$type === "bpmn:StandardLoopCharacteristics") {
    const atMost = Number(marker.loopMaximum);
    return { parallel: false, skippable: marker.testBefore === true, atMost: atMost > 0 ? atMost : undefined };
  }
  const written = /^[=$#{\s]*(\d+)[}\s]*$/.exec(textOf(one(marker, "loopCardinality"), "body") ?? "");
  const count = Number(written?.[1]) || undefined;
  const mayStopEarly = textOf(one(marker, "completionCondition"), "body") !== undefined;
  return { parallel: !marker.isSequential, skippable: false, [mayStopEarly ? "atMost" : "exactly"]: count };
}
