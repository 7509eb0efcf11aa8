import js from "@eslint/js";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import globals from "globals";
import typescript from "typescript-eslint";

// A folder of src/ imports only from its own layer and those before it.
const layers = [
  ["base"],
  ["runtime"],
  ["engines"],
  ["languages"],
  ["report"],
  ["tasks"],
  ["entries"],
  ["cli", "web", "batch"],
];
const portable = layers.slice(0, -2).flat();
const zones = layers.slice(0, -1).map((layer, depth) => ({
  target: layer.map((folder) => `./src/${folder}`),
  from: layers.slice(depth + 1).flatMap((later) => later.map((folder) => `./src/${folder}`)),
}));

// ESLint's parser rejects decorators on functions and constants, so they are blanked out.
const blankDecorators = {
  meta: { name: "blank-decorators" },
  preprocess: (text) => [
    text.replace(/^[ \t]*@(inline|lazy|unsafe|global|external\(.*\))/gm, (match) => " ".repeat(match.length)),
  ],
  postprocess: (messages) => messages.flat(),
};

export default [
  { ignores: ["build", "coverage"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["{src,scripts,bench}/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-non-null-assertion": "off",
    },
  },
  {
    files: ["src/**/*.ts"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts"] },
      "import-x/resolver-next": [createTypeScriptImportResolver()],
    },
    rules: {
      "import-x/no-restricted-paths": ["error", { zones }],
      "import-x/no-cycle": ["error", { ignoreExternal: true, allowUnsafeDynamicCyclicDependency: true }],
    },
  },
  {
    files: portable.map((folder) => `src/${folder}/**/*.ts`),
    rules: {
      "no-console": "error",
      "no-restricted-imports": ["error", { patterns: ["node:*"] }],
      "no-restricted-globals": ["error", "process", "Buffer", "window", "document", "fetch"],
    },
  },
  {
    files: ["assembly/**/*.ts"],
    processor: blankDecorators,
    rules: { "no-loss-of-precision": "off" },
  },
];
