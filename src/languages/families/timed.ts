import type { Notation } from "../notation.js";

export const notations: Notation[] = [
  {
    name: "uppaal",
    title: "UPPAAL XML",
    extensions: [".uppaal.xml", ".xml"],
    detect: ({ root }) => root === "nta",
    load: () => import("../uppaal/index.js"),
  },
  {
    name: "tchecker",
    title: "TChecker",
    extensions: [".tck"],
    detect: ({ text }) => /^\s*system\s*:/.test(text.replace(/#.*/g, "")),
    load: () => import("../tchecker/index.js"),
  },
];
