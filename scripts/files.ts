import { readdirSync } from "node:fs";
import { join } from "node:path";

/** The paths of all files below a folder whose names end in `ending`, sorted. */
export function filesBelow(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(ending))
    .map((path) => join(folder, path))
    .sort();
}
