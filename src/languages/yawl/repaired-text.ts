// Writes changed joins and splits into the text of a YAWL file, and leaves the rest as it is.
import {
  declaredAsUtf8,
  insertionInto,
  outlineOf,
  prefixOf,
  removal,
  type Splice,
  spliced,
  type Tag,
  withAttributes,
} from "../xml/outline.js";
import type { Routing, YawlNet } from "./workflow.js";

export type RoutingEdit = { kind: "change-routing"; element: string; net: string; side: "join" | "split"; to: Routing };

const childNamed = (tag: Tag, name: string): Tag | undefined =>
  tag.children.find(({ localName }) => localName === name);

const enclosing = (tag: Tag | undefined, name: string): Tag | undefined =>
  !tag || tag.localName === name ? tag : enclosing(tag.parent, name);

export function withRoutings(text: string, nets: YawlNet[], edits: RoutingEdit[]): string {
  const { tags } = outlineOf(text);
  const last = new Map(edits.map((edit) => [JSON.stringify([edit.net, edit.element, edit.side]), edit]));
  const splices = [...last.values()].flatMap((edit) => {
    const net = nets.find(({ scope }) => scope === edit.net)!;
    // Specifications of one file may use the same ids, so namesakes are told apart by their order.
    const rank = nets.filter(({ id }) => id === net.id).indexOf(net);
    const isNet = (tag: Tag): boolean => !!childNamed(tag, "processControlElements") && tag.attributes.id === net.id;
    const netTag = tags.filter(isNet)[rank];
    const task = childNamed(netTag, "processControlElements")!.children.find(
      ({ attributes }) => attributes.id === edit.element,
    )!;
    const uri = enclosing(netTag, "specification")?.attributes.uri;
    const drawn = tags.filter(
      (tag) =>
        tag.localName === "decorator" &&
        tag.attributes.type?.endsWith(edit.side) &&
        tag.parent!.attributes.id === edit.element &&
        enclosing(tag, "net")?.attributes.id === net.id &&
        ((rank === 0 && nets.every((other) => other === net || other.id !== net.id)) ||
          enclosing(tag, "specification")?.attributes.id === uri),
    );
    return [
      routingSplice(text, task, edit),
      ...drawn.map((tag) => withAttributes(tag, { type: `${edit.to.toUpperCase()}_${edit.side}` })),
      ...(edit.side === "split" ? predicateSplices(text, task, edit.to) : []),
    ];
  });
  return declaredAsUtf8(spliced(text, splices));
}

function routingSplice(text: string, task: Tag, { side, to }: RoutingEdit): Splice {
  const written = childNamed(task, side);
  if (written) return withAttributes(written, { code: to });
  const precedes = ({ localName }: Tag): boolean => localName === "flowsInto" || localName === "join";
  return insertionInto(text, task, `<${prefixOf(task)}${side} code="${to}" />`, precedes);
}

/** YAWL wants no predicates on an AND-split. The others need them and a default flow, and an XOR-split numbers them. */
function predicateSplices(text: string, task: Tag, to: Routing): Splice[] {
  const flows = task.children.filter(({ localName }) => localName === "flowsInto");
  const prefix = prefixOf(task);
  const hasDefault = flows.some((flow) => childNamed(flow, "isDefaultFlow"));
  return flows.flatMap((flow, index) => {
    const [predicate, fallback] = [childNamed(flow, "predicate"), childNamed(flow, "isDefaultFlow")];
    if (to === "and") return [predicate, fallback].flatMap((tag) => (tag ? removal(text, tag) : []));
    const ordering = to === "xor" ? String(index) : undefined;
    const added = (xml: string): Splice =>
      insertionInto(text, flow, xml, ({ localName }) => localName !== "isDefaultFlow");
    const placeholder = `<${prefix}predicate${ordering ? ` ordering="${ordering}"` : ""}>true()</${prefix}predicate>`;
    return [
      predicate ? withAttributes(predicate, { ordering }) : added(placeholder),
      ...(!hasDefault && index === flows.length - 1 ? [added(`<${prefix}isDefaultFlow />`)] : []),
    ];
  });
}
