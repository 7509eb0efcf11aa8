// The package declares types for its elements, but none for its entry.
declare module "bpmn-moddle" {
  export class BpmnModdle {
    fromXML(text: string): Promise<unknown>;
    getPackages(): { types: { name: string; properties?: { name: string }[] }[] }[];
  }
}
