// The rules of Wynn et al., "Business process verification - finally a reality!" (2009), Figures 8 and 9, in the order
// in which they are tried. A list holds what its rules have seen, so it serves one graph.
import { fuseBlock, fuseOrBlock, thinOrJoinInputs } from "./blocks.js";
import { dropLoopCondition, dropLoopTransition } from "./loops.js";
import { abstractStep, fuseSeriesPlaces, fuseSeriesTransitions } from "./series.js";
import { fuseEquivalentSubnets, fuseTwinPlaces, fuseTwinTransitions } from "./twins.js";
import type { Rule } from "./worklist.js";

export const resetRules = (): Rule[] => [
  { name: "FST", at: "place", apply: fuseSeriesTransitions },
  { name: "FSP", at: "place", apply: fuseSeriesPlaces },
  { name: "FPP", at: "place", apply: fuseTwinPlaces("and") },
  { name: "FPT", at: "transition", apply: fuseTwinTransitions("and") },
  { name: "DEAR", at: "place", apply: abstractStep },
  { name: "ELT", at: "transition", apply: dropLoopTransition },
  { name: "FES", at: "place", apply: fuseEquivalentSubnets() },
];

export const yawlRules = (): Rule[] => [
  { name: "FSPY", at: "place", apply: fuseSeriesPlaces },
  { name: "FAND", at: "transition", apply: fuseBlock("and") },
  { name: "FXOR", at: "transition", apply: fuseBlock("xor") },
  { name: "FSTY", at: "place", apply: fuseSeriesTransitions },
  { name: "FPPY", at: "place", apply: fuseTwinPlaces("and") },
  { name: "FAPY", at: "place", apply: fuseTwinPlaces("xor") },
  { name: "FPTY", at: "transition", apply: fuseTwinTransitions("and") },
  { name: "FATY", at: "transition", apply: fuseTwinTransitions("xor") },
  { name: "ELTY", at: "transition", apply: dropLoopTransition },
  { name: "ELPY", at: "place", apply: dropLoopCondition },
  { name: "FIE", at: "transition", apply: thinOrJoinInputs },
  { name: "FOR", at: "transition", apply: fuseOrBlock },
];

/** The rules whose work stands only if `isSingleThreaded` holds in the end. */
export const OR_JOIN_RULES = ["FIE", "FOR"];
