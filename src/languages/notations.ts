import { InputError } from "../base/errors.js";
import { listed, quoted } from "../base/wording.js";
import { notations as bpmn } from "./families/bpmn.js";
import { notations as chains } from "./families/chains.js";
import { notations as logs } from "./families/logs.js";
import { notations as simulation } from "./families/simulation.js";
import { notations as spec } from "./families/spec.js";
import { notations as timed } from "./families/timed.js";
import { notations as workflows } from "./families/workflows.js";
import type { Notation } from "./notation.js";
import { decoderFor, type Source } from "./source.js";

export const notations: Notation[] = [...workflows, ...bpmn, ...spec, ...timed, ...chains, ...simulation, ...logs];

export function notationNamed(name: string): Notation {
  const notation = notations.find((candidate) => candidate.name === name.toLowerCase());
  if (notation) return notation;
  throw new InputError(
    `there is no notation ${quoted(name)}; choose from ${notations.map((each) => each.name).join(", ")}`,
  );
}

export function notationForFileName(name: string): Notation | undefined {
  return notations.find(({ extensions }) => extensions.some((extension) => name.toLowerCase().endsWith(extension)));
}

/** Tells a file's notation from its content or, failing that, its name. */
export function detectNotation({ name, head, encoding }: Source): Notation {
  const text = decoderFor(encoding).decode(head);
  if (text.trim() === "") throw new InputError("the file is empty", { line: 1, column: 1 });
  const start = { text, root: rootElementOf(text) };
  const named = notationForFileName(name);
  const notation = named?.detect(start) ? named : (notations.find(({ detect }) => detect(start)) ?? named);
  if (notation) return notation;
  const found = start.root ? `XML with the root element <${start.root}>` : "this";
  const known = listed(
    notations.slice(0, 6).map(({ title }) => title),
    "or",
  );
  throw new InputError(`${found} is no notation that soundly reads, such as ${known}; name it with --from`, {
    line: 1,
  });
}

function rootElementOf(text: string): string | undefined {
  if (!text.trimStart().startsWith("<")) return undefined;
  return /<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s/>]/.exec(text.replace(/<!--[^]*?(-->|$)/g, ""))?.[1];
}
