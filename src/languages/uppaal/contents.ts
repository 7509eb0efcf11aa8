// What an UPPAAL model offers, in either format.
import { refuseOptions } from "../../base/option-checks.js";
import { quoted } from "../../base/wording.js";
import { NO_DEADLOCK, timedContents, unlessTooDeep } from "../automata/contents.js";
import type { Contents } from "../notation.js";
import type { Options } from "../options.js";
import { STATISTICAL_OR_GAME } from "../properties/formula.js";
import { propertyLines } from "../properties/lines.js";
import type { ModelSyntax } from "./syntax.js";
import { lowerSystem } from "./system.js";

export function contentsOf(model: ModelSyntax, options: Options): Contents {
  refuseOptions(options, ["const"], "does not replace the constants of an UPPAAL file; change them in the file");
  const system = unlessTooDeep(() => lowerSystem(model.declarations));
  const queries = model.queries
    .map(({ formula, at }) => ({ formula: propertyLines(formula).join(" "), at }))
    .filter(({ formula }) => formula !== "");
  const usual = queries
    .map(({ formula }) => formula)
    .filter((formula) => !STATISTICAL_OR_GAME.test(formula))
    .flatMap(oneForEachTerm);
  const warnings = queries
    .filter(({ formula }) => STATISTICAL_OR_GAME.test(formula))
    .map(({ formula, at }) => ({ message: `left out the statistical or game query ${quoted(formula)}`, ...at }));
  return timedContents(
    { usual: usual.length > 0 ? usual : [NO_DEADLOCK], system: () => Promise.resolve(system) },
    { warnings },
  );
}

// "sup: x, y" asks for two values. A comma within brackets separates no terms.
function oneForEachTerm(formula: string): string[] {
  const [, head, terms] = /^((?:sup|inf)\s*(?:\{[^}]*\})?\s*:)(.*)$/.exec(formula) ?? [];
  const each = [""];
  let depth = 0;
  for (const sign of terms ?? "") {
    depth += Number("([".includes(sign)) - Number(")]".includes(sign));
    if (sign === "," && depth === 0) each.push("");
    else each[each.length - 1] += sign;
  }
  return each.length > 1 ? each.map((term) => `${head} ${term.trim()}`) : [formula];
}
