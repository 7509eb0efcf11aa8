// Kept light: every BPMN diagram comes here, and most have nothing to ask.
import { propertyLines } from "../../languages/properties/lines.js";
import type { Analysis } from "../analysis.js";

export const check: Analysis = async (contents, options, context) => {
  const model = await contents.timed!();
  const isAsked = options.property !== undefined || options.properties !== undefined;
  const properties = isAsked ? [...(options.property ?? []), ...propertyLines(options.properties ?? "")] : model.usual;
  if (properties.length === 0) return { results: [] };
  const { checkProperties } = await import("./properties.js");
  return checkProperties(contents, model, properties, !isAsked && model.usualAreExtras === true, options, context);
};
