import { InputError } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import type { NetModel } from "../../engines/nets/model.js";

/** The net that `--net` names. Without it: the one for the whole model, or else the first, which in YAWL is the root. */
export function chosenNet(models: NetModel[], scope: string | undefined): NetModel {
  const chosen = models.find((model) => model.scope === scope) ?? (scope === undefined ? models[0] : undefined);
  if (chosen) return chosen;
  if (scope === undefined) throw new InputError("the file has no net");
  const scopes = models.flatMap((model) => (model.scope === undefined ? [] : quoted(model.scope)));
  const choice = scopes.length > 0 ? `choose ${listed(scopes, "or")}` : "leave --net out";
  throw new InputError(`the file has no net ${quoted(scope)}; ${choice}`);
}
