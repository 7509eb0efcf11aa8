import { InputError } from "../../base/errors.js";
import type { NetModel } from "../../engines/nets/model.js";
import type { Analysis } from "../analysis.js";

export const check: Analysis = () => Promise.reject(new InputError("this kind of model is not supported"));

export function isNetProperty(property: string, models: NetModel[]): boolean {
  return models.some(({ usual }) => usual.includes(property));
}
