import type { Notation } from "../notation.js";

export const notations: Notation[] = [
  {
    name: "uppaal",
    title: "UPPAAL XML",
    extensions: [".xml"],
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
  {
    name: "ddlotos",
    title: "DD-LOTOS",
    extensions: [".ddlotos", ".lotos"],
    detect: ({ text }) => /^\s*specification\s/i.test(text.replace(/\(\*[^]*?(\*\)|$)|\/\/.*/g, "")),
    load: () => import("../ddlotos/index.js"),
  },
  {
    name: "cdata",
    title: "C-DATA",
    extensions: [".cdata"],
    detect: () => false,
    load: () => import("../ddlotos/listing.js"),
  },
];
