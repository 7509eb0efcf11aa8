import type { Notation } from "../notation.js";

export const notations: Notation[] = [
  {
    name: "bpmn",
    title: "BPMN",
    extensions: [".bpmn", ".bpmn2", ".bpmn20.xml"],
    detect: ({ root, text }) => root === "definitions" && text.includes("/BPMN/20100524/MODEL"),
    load: () => import("../bpmn/index.js"),
  },
];
