import { InputError } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import type { Notation } from "./notation.js";
import { decoderFor, type Source } from "./source.js";

const PRISM_MODEL_TYPE =
  /^[ \t]*(dtmc|ctmc|mdp|pta|pomdp|popta|smg|probabilistic|stochastic|nondeterministic)\s*(\/\/|$|module\b|const\b)/m;

/** A first line of separated names, among which are a case and an activity. */
const CSV_HEADER = /^(?=.*[,;\t|])(?=(.*[,;\t|])?\W*case)(?=.*(activity|concept:name))[^<{(=]*$/i;

/** Where two notations recognise a file, the one that its name suggests wins, and otherwise the earlier. */
const notations: Notation[] = [
  {
    name: "yawl",
    title: "YAWL",
    extensions: [".yawl"],
    detect: ({ root }) => root === "specificationSet",
    load: () => import("./yawl/index.js"),
  },
  {
    name: "pnml",
    title: "PNML",
    extensions: [".pnml", ".apnml"],
    detect: ({ root }) => root === "pnml",
    load: () => import("./pnml/index.js"),
  },
  {
    name: "bpmn",
    title: "BPMN",
    extensions: [".bpmn", ".bpmn2", ".bpmn20.xml"],
    detect: ({ root, text }) => root === "definitions" && text.includes("/BPMN/20100524/MODEL"),
    load: () => import("./bpmn/index.js"),
  },
  {
    name: "spec",
    title: ".spec",
    extensions: [".spec"],
    detect: ({ text }) => /^\s*vars\s[\w\s]*(\brules\b|$)/.test(text.replace(/#.*/g, "")),
    load: () => import("./spec/index.js"),
  },
  {
    name: "uppaal",
    title: "UPPAAL XML",
    extensions: [".xml"],
    detect: ({ root }) => root === "nta",
    load: () => import("./uppaal/index.js"),
  },
  {
    name: "xta",
    title: "UPPAAL XTA",
    extensions: [".xta", ".ta"],
    detect: ({ text, root }) => !root && /^[ \t]*process\s+\w+\s*[({]/m.test(text) && /^[ \t]*state\s/m.test(text),
    load: () => import("./uppaal/xta.js"),
  },
  {
    name: "tchecker",
    title: "TChecker",
    extensions: [".tck"],
    detect: ({ text }) => /^\s*system\s*:/.test(text.replace(/#.*/g, "")),
    load: () => import("./tchecker/index.js"),
  },
  {
    name: "ddlotos",
    title: "DD-LOTOS",
    extensions: [".ddlotos", ".lotos"],
    detect: ({ text }) => /^\s*specification\s/i.test(text.replace(/\(\*[^]*?(\*\)|$)|\/\/.*/g, "")),
    load: () => import("./ddlotos/index.js"),
  },
  {
    name: "cdata",
    title: "C-DATA",
    extensions: [".cdata"],
    detect: () => false,
    load: () => import("./ddlotos/listing.js"),
  },
  {
    name: "prism",
    title: "PRISM",
    extensions: [".pm", ".sm", ".prism", ".nm"],
    detect: ({ text, root }) =>
      !root && (/\bendmodule\b/.test(text) || (PRISM_MODEL_TYPE.test(text) && /\bmodule\b/.test(text))),
    load: () => import("./prism/index.js"),
  },
  {
    name: "scel",
    title: "SCEL",
    extensions: [".scel"],
    detect: ({ text }) => /^component\s+\w+[^\n{]*\{/m.test(text) && /^start\s[^\n]*:/m.test(text),
    load: () => import("./scel/index.js"),
  },
  {
    name: "multiquatex",
    title: "MultiQuaTEx",
    extensions: [".multiquatex", ".quatex"],
    detect: ({ text, root }) => !root && /^[ \t]*eval\s+(E\s*\[|\w+\s*\(\s*E\s*\[)/m.test(text),
    load: () => import("./multiquatex/notation.js"),
  },
  {
    name: "dot",
    title: "DOT",
    extensions: [".dot", ".gv"],
    detect: ({ text, root }) => !root && /^[ \t]*(strict\s+)?digraph\b[^\n{]*\s*\{/im.test(text),
    load: () => import("./dot/index.js"),
  },
  {
    name: "xes",
    title: "XES",
    extensions: [".xes"],
    detect: ({ root }) => root === "log",
    load: () => import("./logs/xes.js"),
  },
  {
    name: "csv",
    title: "CSV",
    extensions: [".csv", ".tsv"],
    detect: ({ text }) => CSV_HEADER.test(/.{0,2000}/.exec(text.trimStart())![0]),
    load: () => import("./logs/csv.js"),
  },
];

const notationNames = (): string => notations.map(({ name }) => name).join(", ");

export function notationNamed(name: string): Notation {
  const notation = notations.find((candidate) => candidate.name === name.toLowerCase());
  if (notation) return notation;
  throw new InputError(`there is no notation ${quoted(name)}; choose from ${notationNames()}`);
}

export function notationForFileName(name: string): Notation | undefined {
  return notations.find(({ extensions }) => extensions.some((extension) => name.toLowerCase().endsWith(extension)));
}

/** Tells a file's notation from its content or, failing that, its name. */
export function detectNotation({ name, head, encoding }: Source): Notation {
  const text = decoderFor(encoding).decode(head);
  if (text.trim() === "") throw new InputError("the file is empty", { line: 1, column: 1 });
  if (text.startsWith("PK\x03\x04")) {
    throw new InputError("this is a zip archive or a workbook; unpack it, or save the sheet as CSV", { line: 1 });
  }
  const start = { text, root: rootElementOf(text) };
  const named = notationForFileName(name);
  // Many notations are XML, so that ending alone tells nothing.
  const fallback = /\.xml$/i.test(name) ? undefined : named;
  const notation = named?.detect(start) ? named : (notations.find(({ detect }) => detect(start)) ?? fallback);
  if (notation) return notation;
  if (text.length < 300 && !text.includes("\n") && notationForFileName(text.replace(/\.gz$/i, "")))
    throw new InputError(`${quoted(text)} is the name of a file, where its content was expected`);
  if (start.root === "property-set" || /\.(pctl|csl|props|q)$/i.test(name))
    throw new InputError("this file holds properties; give it with --properties, beside its model");
  const found = start.root ? `XML with the root element <${start.root}>` : "this";
  throw new InputError(
    `${found} is no notation that soundly recognises; if it is one of ${notationNames()}, say so with --from`,
    { line: 1 },
  );
}

function rootElementOf(text: string): string | undefined {
  if (!text.trimStart().startsWith("<")) return undefined;
  return /<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s/>]/.exec(text.replace(/<!--[^]*?(-->|$)/g, ""))?.[1];
}
