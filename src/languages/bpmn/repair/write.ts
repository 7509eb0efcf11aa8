// Applies edits to the text of a file. Whatever they do not touch stays byte for byte: layout, comments, vendor extensions.
import { escapeXml } from "../../xml/escape.js";
import {
  contentOf,
  declaredAsUtf8,
  insertionAfter,
  insertionInto,
  openingTag,
  type Outline,
  outlineOf,
  prefixOf,
  removal,
  type Splice,
  spliced,
  type Tag,
  withAttributes,
} from "../../xml/outline.js";
import { type AddedKind, type BpmnEdit, takesDefault } from "./edits.js";
import { redrawn } from "./write-layout.js";

const TAGS: Record<AddedKind, string> = {
  exclusive: "exclusiveGateway",
  parallel: "parallelGateway",
  inclusive: "inclusiveGateway",
  "event-based": "eventBasedGateway",
  complex: "complexGateway",
  start: "startEvent",
  end: "endEvent",
  timer: "intermediateCatchEvent",
};

/** The children that the schema puts first in a node, in its order. */
const LEADING = [
  "documentation",
  "extensionElements",
  "auditing",
  "monitoring",
  "categoryValueRef",
  "incoming",
  "outgoing",
];
const ENDS = [
  ["incoming", "target"],
  ["outgoing", "source"],
] as const;

export function withEdits(text: string, edits: BpmnEdit[]): string {
  return declaredAsUtf8(
    edits.reduce((edited, edit) => {
      const outline = outlineOf(edited);
      return spliced(edited, [...new Editor(outline).splicesFor(edit), ...redrawn(outline, edit)]);
    }, text),
  );
}

class Editor {
  private readonly text: string;
  private readonly tags: Tag[];

  constructor({ text, tags }: Outline) {
    this.text = text;
    this.tags = tags;
  }

  splicesFor(edit: BpmnEdit): Splice[] {
    switch (edit.kind) {
      case "change-gateway":
        return this.retyped(this.tag(edit.element), edit);
      case "add-node":
        return this.addedNode(edit);
      case "add-flow": {
        const source = this.tag(edit.source);
        const attributes = { id: edit.element, sourceRef: edit.source, targetRef: edit.target };
        const xml = openingTag(`${prefixOf(source.parent!)}sequenceFlow`, attributes, true);
        return [insertionAfter(this.text, source, xml), ...this.references(edit.element, edit)];
      }
      case "reconnect": {
        const ends = withAttributes(this.tag(edit.element), { sourceRef: edit.source, targetRef: edit.target });
        return [ends, ...this.references(edit.element, edit)];
      }
      case "remove-flow":
        return [removal(this.text, this.tag(edit.element)), ...this.references(edit.element, {})];
    }
  }

  private tag(id: string): Tag {
    const isModelled = ({ localName }: Tag): boolean =>
      /^(process|subProcess|adHocSubProcess|transaction)$/.test(localName);
    return this.tags.find((tag) => tag.attributes.id === id && tag.parent && isModelled(tag.parent))!;
  }

  private names(tag: Tag, id: string): boolean {
    const written = contentOf(this.text, tag);
    return written === escapeXml(id) || written.endsWith(`:${escapeXml(id)}`);
  }

  private retyped(gateway: Tag, { to }: BpmnEdit & { kind: "change-gateway" }): Splice[] {
    const name = prefixOf(gateway) + TAGS[to];
    const dropped = {
      instantiate: undefined,
      eventGatewayType: undefined,
      ...(!takesDefault(to) && { default: undefined }),
    };
    const closing = { start: this.text.lastIndexOf("<", gateway.end - 1), end: gateway.end, text: `</${name}>` };
    const conditions = gateway.children.filter(({ localName }) => localName === "activationCondition");
    return [
      withAttributes(gateway, dropped, name),
      ...conditions.map((condition) => removal(this.text, condition)),
      ...(gateway.end > gateway.contentStart ? [closing] : []),
    ];
  }

  private addedNode({ element: id, node, beside, attached }: BpmnEdit & { kind: "add-node" }): Splice[] {
    const neighbour = this.tag(beside);
    const prefix = prefixOf(neighbour.parent!);
    const name = prefix + (attached ? "boundaryEvent" : TAGS[node]);
    const isTimer = node === "timer";
    const opening = openingTag(name, { id, attachedToRef: attached ? beside : undefined }, !isTimer);
    const lanes = this.tags.filter((tag) => tag.localName === "flowNodeRef" && this.names(tag, beside));
    return [
      insertionAfter(this.text, neighbour, isTimer ? `${opening}<${prefix}timerEventDefinition /></${name}>` : opening),
      ...lanes.map((member) => insertionAfter(this.text, member, `<${member.name}>${id}</${member.name}>`)),
    ];
  }

  /** Keeps the nodes' own lists of flows, and their default flows, in step with the ends of a flow. */
  private references(flow: string, ends: { source?: string; target?: string }): Splice[] {
    const stale = this.tags.filter(({ attributes }) => attributes.default === flow && attributes.id !== ends.source);
    const lists = ENDS.flatMap(([list, end]) => {
      const node = ends[end] === undefined ? undefined : this.tag(ends[end]);
      const entries = this.tags.filter((tag) => tag.localName === list && this.names(tag, flow));
      const removed = entries.filter(({ parent }) => parent !== node).map((entry) => removal(this.text, entry));
      if (!node || removed.length < entries.length) return removed;
      const name = prefixOf(node) + list;
      const earlier = LEADING.slice(0, LEADING.indexOf(list) + 1);
      const entry = `<${name}>${escapeXml(flow)}</${name}>`;
      return [...removed, insertionInto(this.text, node, entry, ({ localName }) => earlier.includes(localName))];
    });
    return [...lists, ...stale.map((node) => withAttributes(node, { default: undefined }))];
  }
}
