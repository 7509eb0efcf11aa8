// Turns files, folders and globs into a list of files.
import { type Dirent, readdirSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { nodePlatform } from "../entries/node-host.js";
import type { Input } from "../languages/input.js";
import type { Notation } from "../languages/notation.js";
import { detectNotation, notationForFileName } from "../languages/notations.js";
import { type Source, withSource } from "../languages/source.js";

/** Files of all kinds have these names, so their content must show a notation. */
const COMMON_NAME = /(?<!\.(bpmn20|uppaal))\.(xml|csv|tsv)$/i;
/** These hold nothing to check or explore. */
const OTHER_NOTATIONS = ["multiquatex", "dot", "scel", "cdata"];

export interface Found {
  path: string;
  /** Set on a folder or glob that gave no file. */
  complaint?: string;
}

export const isLeftOut = (name: string): boolean => name.startsWith(".") || name === "node_modules";

/**
 * A path that exists is never taken for a glob. A file comes twice only if it is named twice. `passedOver` gets what a
 * folder holds that might have been meant, but is not taken.
 */
export async function findFiles(
  paths: string[],
  open: (path: string) => Input,
  passedOver: string[] = [],
): Promise<Found[]> {
  const found: Found[] = [];
  const named = new Set<string>();
  const matched = new Set<string>();
  for (const path of paths) {
    const kind = kindOf(path);
    if (kind === "file") {
      if (!matched.has(resolve(path))) found.push({ path });
      named.add(resolve(path));
      continue;
    }
    const files = kind === "folder" ? await modelsIn(path, open, [], passedOver) : matchesOf(path);
    const complaint = kind === "folder" ? "the folder holds no model or log" : "no file matches this pattern";
    if (files.length === 0) found.push({ path, complaint });
    for (const file of files) {
      const fullPath = resolve(file);
      if (named.has(fullPath) || matched.has(fullPath)) continue;
      matched.add(fullPath);
      found.push({ path: file });
    }
  }
  return found;
}

/** What cannot be looked at counts as a file, whose Report will say why. */
export function kindOf(path: string): "file" | "folder" | "glob" {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return isDynamicPattern(path) ? "glob" : "file";
  }
}

function matchesOf(pattern: string): string[] {
  const ignore = pattern.includes("node_modules") ? [] : ["**/node_modules/**"];
  return globSync(pattern, { absolute: isAbsolute(pattern), expandDirectories: false, ignore }).sort();
}

/** Links to folders are not followed. A folder that cannot be listed is given as a file, so that it is reported. */
async function modelsIn(
  folder: string,
  open: (path: string) => Input,
  files: string[],
  passedOver: string[],
): Promise<string[]> {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    files.push(folder);
    return files;
  }
  for (const entry of entries.sort((left, right) => (left.name < right.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (isLeftOut(entry.name)) continue;
    if (entry.isDirectory()) await modelsIn(path, open, files, passedOver);
    else if (entry.isSymbolicLink() && kindOf(path) === "folder") passedOver.push(path);
    else if (!entry.isFile() && !entry.isSymbolicLink()) continue;
    else if (await isModel(path, open)) files.push(path);
    else if (COMMON_NAME.test(path.replace(/\.gz$/i, ""))) passedOver.push(path);
  }
  return files;
}

/** A file that cannot be looked into may be a model, so it is taken, and its Report says what is wrong. */
async function isModel(path: string, open: (path: string) => Input): Promise<boolean> {
  const name = path.replace(/\.gz$/i, "");
  if (!COMMON_NAME.test(name)) return isChecked(notationForFileName(name));
  return withSource(open(path), nodePlatform, async (source) => showsModel(source)).catch(() => true);
}

function showsModel(source: Source): boolean {
  try {
    return isChecked(detectNotation({ ...source, name: "" }));
  } catch {
    return false;
  }
}

function isChecked(notation: Notation | undefined): boolean {
  return notation !== undefined && !OTHER_NOTATIONS.includes(notation.name);
}
