import { InputError } from "../../base/errors.js";
import type { Analysis } from "../analysis.js";

export const explore: Analysis = () => Promise.reject(new InputError("this kind of model is not supported"));
