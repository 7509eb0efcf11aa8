// Parses with bpmn-moddle, wins back what it would drop needlessly, and surfaces whatever else it doubts.
import { BpmnModdle } from "bpmn-moddle";
import { InputError, messageOf } from "../../base/errors.js";
import type { Problem } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import { type Outline, outlineOf, type Splice, spliced, type Tag, withAttributes } from "../xml/outline.js";
import { isNode, sizeGuard } from "./size.js";

/** An element as bpmn-moddle gives it. Its other properties are those of its type in the standard. */
export interface ModdleElement {
  $type: string;
  $parent?: ModdleElement;
  $descriptor: { propertiesByName: Record<string, { name: string; isMany?: boolean } | undefined> };
  $instanceOf(type: string): boolean;
  id?: string;
  name?: string;
  [property: string]: unknown;
}

export interface BpmnDocument extends Outline {
  definitions: ModdleElement;
  elements: Map<string, ModdleElement>;
  tagsById: Map<string, Tag>;
  /** The element that a reference names, with or without a namespace prefix. */
  find(reference: string): ModdleElement | undefined;
  lineOf(id: string | undefined): number | undefined;
  warnings: Problem[];
}

interface Doubt {
  message: string;
  error?: Error;
  element?: ModdleElement;
  property?: string;
  value?: string;
}

interface Parsed {
  rootElement: ModdleElement;
  elementsById: Record<string, ModdleElement>;
  warnings: Doubt[];
}

/** The ids that bpmn-moddle accepts. XML allows more, such as `Prüfen`, and vendors write yet more. */
const PLAIN_ID = /^([a-z][\w.-]*:)?[a-z_][\w.-]*$/i;
/** References that the reader does not use, or whose absence it reports itself. */
const UNREPORTED = /:(incoming|outgoing|sourceRef|targetRef|attachedToRef)$/;

let moddle: BpmnModdle | undefined;

/** Without `withLayout`, the parts that have no bearing on tokens are only in `tags`. They are most of a file. */
export async function parseDocument(text: string, { withLayout = false } = {}): Promise<BpmnDocument> {
  const outline = outlineOf(text, sizeGuard((moddle ??= new BpmnModdle())));
  const warnings: Problem[] = [];
  const { tagsById, realIds, splices } = standInIds(outline, warnings);
  const cuts = withLayout ? [] : outline.tags.filter(isUnread).map((tag) => cut(outline, tag));
  const parsed = await parse(spliced(text, [...cuts, ...splices]), outline);

  const elements = new Map<string, ModdleElement>();
  for (const [id, element] of Object.entries(parsed.elementsById))
    elements.set((element.id = realIds.get(id) ?? id), element);
  const document: BpmnDocument = {
    ...outline,
    definitions: parsed.rootElement,
    elements,
    tagsById,
    warnings,
    find: (reference) => elements.get(reference.trim()) ?? elements.get(reference.trim().replace(/^[^:]*:/, "")),
    lineOf: (id) => {
      const tag = id === undefined ? undefined : tagsById.get(id);
      return tag && outline.lines.locate(tag.start).line;
    },
  };
  for (const doubt of parsed.warnings) settle(doubt, document);
  return document;
}

const UNREAD = new Set(["BPMNDiagram", "laneSet", "incoming", "outgoing", "extensionElements", "documentation"]);

const isUnread = ({ localName }: Tag): boolean => UNREAD.has(localName);

/** Keeps the line breaks, so that the lines in bpmn-moddle's warnings stay right. */
function cut({ lines }: Outline, { start, end }: Tag): Splice {
  return { start, end, text: "\n".repeat(lines.locate(end).line - lines.locate(start).line) };
}

async function parse(text: string, { tags: [root], lines }: Outline): Promise<Parsed> {
  try {
    return (await moddle!.fromXML(text)) as Parsed;
  } catch (error) {
    const reason = messageOf(error).startsWith("failed to parse document")
      ? `the root element <${root.name}> is not <definitions> in the namespace of BPMN 2.0`
      : messageOf(error).replace(/\s+/g, " ");
    throw new InputError(`this is no BPMN 2.0 file: ${reason}`, lines.locate(root.start));
  }
}

/** Gives a stand-in to each id for which bpmn-moddle would drop the whole element. */
function standInIds(
  { tags, lines }: Outline,
  warnings: Problem[],
): { tagsById: Map<string, Tag>; realIds: Map<string, string>; splices: Splice[] } {
  const tagsById = new Map<string, Tag>();
  const realIds = new Map<string, string>();
  const splices: Splice[] = [];
  const foreign = new Set<Tag | undefined>();
  for (const tag of tags) {
    if (tag.localName === "extensionElements" || foreign.has(tag.parent)) foreign.add(tag);
    let { id } = tag.attributes;
    if (!id || foreign.has(tag) || /^BPMN[A-Z]/.test(tag.localName)) continue;
    const first = tagsById.get(id);
    if (first) {
      const at = { line: lines.locate(tag.start).line, element: id };
      const message = `the id ${quoted(id)} is already used on line ${lines.locate(first.start).line}`;
      if (isNode(first) && isNode(tag)) throw new InputError(`${message}, so flows cannot tell the two apart`, at);
      warnings.push({ message, ...at });
      id = `${id}#${tag.start}`;
    }
    tagsById.set(id, tag);
    if (PLAIN_ID.test(id)) continue;
    const standIn = `_stand-in.${tag.start}`;
    realIds.set(standIn, id);
    splices.push(withAttributes(tag, { id: standIn }));
  }
  return { tagsById, realIds, splices };
}

/** Resolves a reference that bpmn-moddle could not, or else passes its doubt on. */
function settle({ message, error, element, property = "", value = "" }: Doubt, document: BpmnDocument): void {
  if (message.startsWith("unsupported document encoding")) return; // The text is decoded already.
  const at = { line: document.lineOf(element?.id), element: element?.id };
  if (element && message.startsWith("unresolved reference")) {
    const target = document.find(value);
    const { name, isMany } = element.$descriptor.propertiesByName[property]!;
    if (target) element[name] = isMany ? [...(element[name] as unknown[]), target] : target;
    else if (!UNREPORTED.test(property)) {
      document.warnings.push({ message: `${name} names ${quoted(value)}, which is not in the file`, ...at });
    }
    return;
  }
  const line = /\tline: (\d+)/.exec(message)?.[1];
  const reason = (error?.message ?? message).replace(/\s+/g, " ").slice(0, 200);
  document.warnings.push({ message: `left out: ${reason}`, ...(line ? { line: Number(line) + 1 } : at) });
}
