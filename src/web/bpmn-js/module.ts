// The bpmn-js module: new BpmnModeler({ additionalModules: [soundly] }).
import type { ModuleDeclaration } from "bpmn-js/lib/BaseViewer.js";
import { DiagramStage } from "./diagram-stage.js";
import { LiveCheck } from "./live-check.js";
import { Repairs } from "./repairs.js";

export type { LiveCheck, SoundlyConfig } from "./live-check.js";

const soundly: ModuleDeclaration = {
  __init__: ["soundly"],
  soundly: ["type", LiveCheck],
  soundlyStage: ["type", DiagramStage],
  soundlyRepairs: ["type", Repairs],
};

export default soundly;
