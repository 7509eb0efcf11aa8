import type { Notation } from "../notation.js";

/** A first line of separated names, among which are a case and an activity. */
const CSV_HEADER = /^(?=.*[,;\t|])(?=(.*[,;\t|])?\W*case)(?=.*(activity|concept:name))[^<{(=]*$/i;

export const notations: Notation[] = [
  {
    name: "xes",
    title: "XES",
    extensions: [".xes"],
    detect: ({ root }) => root === "log",
    load: () => import("../logs/xes.js"),
  },
  {
    name: "csv",
    title: "CSV",
    extensions: [".csv", ".tsv"],
    detect: ({ text }) => CSV_HEADER.test(/.{0,2000}/.exec(text.trimStart())![0]),
    load: () => import("../logs/csv.js"),
  },
];
