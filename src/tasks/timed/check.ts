// Kept light: every BPMN diagram comes here, and most have nothing to ask.
import { propertyLines } from "../../languages/properties/lines.js";
import type { Analysis } from "../analysis.js";

export const check: Analysis = async (contents, options, context) => {
  const model = await contents.timed!();
  const isAsked = options.property !== undefined || options.properties !== undefined;
  const properties = isAsked ? [...(options.property ?? []), ...propertyLines(options.properties ?? "")] : model.usual;
  if (properties.length === 0) return { results: [] };
  const { TimedChecker } = await import("./checker.js");
  const checker = new TimedChecker(contents, model, options, context);
  return !isAsked && model.usualAreExtras ? checker.checkExtras(properties) : checker.check(properties);
};
