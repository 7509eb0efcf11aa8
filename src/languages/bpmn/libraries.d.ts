// These packages declare no types for their entries.
declare module "bpmn-moddle" {
  export class BpmnModdle {
    fromXML(text: string): Promise<unknown>;
  }
}

declare module "bpmn-auto-layout" {
  export function layoutProcess(text: string): Promise<string>;
}
