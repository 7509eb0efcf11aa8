export type BpmnOptions = object;
