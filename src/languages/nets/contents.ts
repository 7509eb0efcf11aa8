import type { Result } from "../../base/report.js";
import type { NetModel } from "../../engines/nets/model.js";
import { FEATURE_NAMES, featuresOf, inputsOf, outputsOf, tokensIn } from "../../engines/nets/net.js";
import type { Contents } from "../notation.js";
import { drawNet } from "./drawing.js";

/** Plain nets as the contents of a file, with their summary and drawing. */
export function netContents(models: NetModel[], notes: Contents["notes"] = {}): Contents {
  return {
    notes,
    summary: () => ({ results: models.flatMap(sizeOf), findings: models.flatMap(({ findings = [] }) => findings) }),
    draw: () => models.map((model) => drawNet(model)),
    nets: () => Promise.resolve(models),
  };
}

function sizeOf({ net, scope }: NetModel): Result[] {
  const arcs = net.transitions.reduce((sum, transition) => {
    const { reset = [], inhibit = [] } = transition;
    return sum + inputsOf(transition).length + outputsOf(transition).length + reset.length + inhibit.length;
  }, 0);
  const extensions = Array.from(featuresOf(net), (feature) => FEATURE_NAMES[feature]).join(", ");
  const facts = {
    places: net.places.length,
    transitions: net.transitions.length,
    arcs,
    tokens: tokensIn(net.initial),
    ...(extensions && { extensions }),
  };
  return Object.entries(facts).map(([property, value]) => ({ property, ...(scope !== undefined && { scope }), value }));
}
