import { InputError } from "../../base/errors.js";
import { NO_DEADLOCK, timedContents, unlessTooDeep } from "../automata/contents.js";
import { demandFaithful, timedModelOf } from "../automata/export.js";
import type { NotationModule } from "../notation.js";
import { printSpecification } from "./print.js";
import { Notes, readSpecification } from "./readings.js";
import { SpecificationSystem } from "./system.js";

export const read: NotationModule["read"] = async (source, options) => {
  const notes = new Notes();
  const text = await source.text();
  const specification = unlessTooDeep(() => readSpecification(text, notes));
  const system = unlessTooDeep(() => new SpecificationSystem(specification, options, notes));
  return timedContents(
    {
      usual: [NO_DEADLOCK],
      system: () => Promise.resolve(system),
      specification: () => Promise.resolve(printSpecification(specification)),
    },
    { warnings: notes.all },
  );
};

export const write: NotationModule["write"] = async (contents, _options, context) => {
  const model = await timedModelOf(contents, "DD-LOTOS");
  if (!model.specification) throw new InputError("only a BPMN diagram can be translated to DD-LOTOS");
  const system = await model.system();
  const warnings = await demandFaithful(system, "specification", context);
  return { text: await model.specification(), assumptions: system.assumptions, warnings };
};
