import type { Notation } from "../notation.js";

export const notations: Notation[] = [
  {
    name: "yawl",
    title: "YAWL",
    extensions: [".yawl"],
    detect: ({ root }) => root === "specificationSet",
    load: () => import("../yawl/index.js"),
  },
  {
    name: "pnml",
    title: "PNML",
    extensions: [".pnml", ".apnml"],
    detect: ({ root }) => root === "pnml",
    load: () => import("../pnml/index.js"),
  },
];
