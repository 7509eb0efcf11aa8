// A hook for Node's module loader. It imports a style sheet as its text, as the build does.
import { readFileSync } from "node:fs";
import type { LoadHook } from "node:module";

export const load: LoadHook = (url, context, next) => {
  if (!url.endsWith(".css")) return next(url, context);
  const source = `export default ${JSON.stringify(readFileSync(new URL(url), "utf8"))}`;
  return { format: "module", source, shortCircuit: true };
};
