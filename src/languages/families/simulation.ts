import type { Notation } from "../notation.js";

export const notations: Notation[] = [
  {
    name: "scel",
    title: "SCEL",
    extensions: [".scel"],
    detect: ({ text }) => /^component\s+\w+[^\n{]*\{/m.test(text) && /^start\s[^\n]*:/m.test(text),
    load: () => import("../scel/index.js"),
  },
  {
    name: "multiquatex",
    title: "MultiQuaTEx",
    extensions: [".multiquatex", ".quatex"],
    detect: ({ text, root }) => !root && /^\s*eval\s+(E\s*\[|\w+\s*\(\s*E\s*\[)/m.test(text),
    load: () => import("../multiquatex/notation.js"),
  },
  {
    name: "dot",
    title: "DOT",
    extensions: [".dot", ".gv"],
    detect: ({ text, root }) => !root && /^[ \t]*(strict\s+)?digraph\b[^\n{]*\s*\{/im.test(text),
    load: () => import("../dot/index.js"),
  },
];
