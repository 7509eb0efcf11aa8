import { InputError } from "../../base/errors.js";
import type { Problem } from "../../base/report.js";
import { quoted } from "../../base/wording.js";
import { UniqueIds } from "../nets/unique-ids.js";
import { readXml, type XmlElement } from "../xml/read.js";
import { parseWorkflow } from "./parse-net.js";
import type { Specification, YawlNet } from "./workflow.js";

/** The bulk of a real file, none of which bears on the control flow. */
const UNREAD = ["layout", "schema", "startingMappings", "completedMappings", "resourcing"].concat([
  "localVariable",
  "inputParam",
  "outputParam",
]);

export interface YawlFile {
  version: string;
  specifications: Specification[];
  warnings: Problem[];
}

export function parseYawl(text: string): YawlFile {
  const root = readXml(text, { root: "specificationSet", skip: UNREAD });
  const warnings: Problem[] = [];
  const scopes = new UniqueIds();
  const specifications = root.childrenNamed("specification").map((xml) => parseSpecification(xml, scopes, warnings));
  if (specifications.every(({ nets }) => nets.length === 0)) throw new InputError("the file holds no net", root.at);
  return { version: root.attribute("version") ?? "Beta 2", specifications, warnings };
}

function parseSpecification(specification: XmlElement, scopes: UniqueIds, warnings: Problem[]): Specification {
  const nets = new Map<string, YawlNet>();
  for (const xml of specification.children) {
    const elements = xml.child("processControlElements");
    const isRoot = xml.name === "rootNet" || /^(true|1)$/.test(xml.attribute("isRootNet") ?? "");
    if (!elements && isRoot) throw new InputError("the root net has no <processControlElements>", xml.at);
    if (!elements) continue;
    const id = xml.required("id");
    if (nets.has(id)) throw new InputError(`two nets have the id ${quoted(id)}`, xml.at);
    nets.set(id, { id, scope: scopes.claim(id), isRoot, line: xml.at.line, ...parseWorkflow(elements, warnings) });
  }
  const rootFirst = [...nets.values()].sort((left, right) => Number(right.isRoot) - Number(left.isRoot));
  return { uri: specification.attribute("uri") ?? "", nets: rootFirst };
}
