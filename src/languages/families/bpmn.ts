import type { Notation } from "../notation.js";

export const notations: Notation[] = [];
