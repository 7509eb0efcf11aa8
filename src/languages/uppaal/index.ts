import { InputError } from "../../base/errors.js";
import { refuseOptions } from "../../base/option-checks.js";
import { quoted } from "../../base/wording.js";
import { NO_DEADLOCK, timedContents, unlessTooDeep } from "../automata/contents.js";
import type { NotationModule } from "../notation.js";
import { STATISTICAL_OR_GAME } from "../properties/formula.js";
import { propertyLines } from "../properties/lines.js";
import { readXml } from "../xml/read.js";
import { lowerSystem } from "./system.js";

export const read: NotationModule["read"] = async (source, options) => {
  refuseOptions(options, ["const"], "does not replace the constants of an UPPAAL file; change them in the file");
  const root = readXml(await source.text(), { keepSpace: true });
  // Any file named .xml that no notation recognises comes here.
  if (root.name !== "nta") {
    throw new InputError(
      `XML with the root element <${root.name}> is no notation that soundly reads; UPPAAL's is <nta>`,
      root.at,
    );
  }
  const chart = root.child("lsc");
  if (chart) throw new InputError("live sequence charts are not supported", chart.at);
  const system = unlessTooDeep(() => lowerSystem(root));
  const queries = (root.child("queries")?.childrenNamed("query") ?? [])
    .map((query) => ({ formula: propertyLines(query.child("formula")?.text ?? "").join(" "), at: query.at }))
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
};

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

export const write: NotationModule["write"] = async (...all) => (await import("./write.js")).writeUppaal(...all);
