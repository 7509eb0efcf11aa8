import type { Notation } from "../notation.js";

export const notations: Notation[] = [
  {
    name: "spec",
    title: "a .spec coverability problem",
    extensions: [".spec"],
    detect: ({ text }) => /^\s*vars\s[\w\s]*(\brules\b|$)/.test(text.replace(/#.*/g, "")),
    load: () => import("../spec/index.js"),
  },
];
