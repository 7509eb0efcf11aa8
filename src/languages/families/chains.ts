import type { Notation } from "../notation.js";

const MODEL_TYPE =
  /^\s*(dtmc|ctmc|mdp|pta|pomdp|popta|smg|probabilistic|stochastic|nondeterministic)\s*(\/\/|$|module\b|const\b)/m;

export const notations: Notation[] = [
  {
    name: "prism",
    title: "PRISM",
    extensions: [".pm", ".sm", ".prism", ".nm"],
    detect: ({ text, root }) =>
      !root && (/\bendmodule\b/.test(text) || (MODEL_TYPE.test(text) && /\bmodule\b/.test(text))),
    load: () => import("../prism/index.js"),
  },
];
