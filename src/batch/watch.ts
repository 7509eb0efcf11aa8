import { once } from "node:events";
import { basename, dirname, resolve, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import { isLeftOut, kindOf } from "./find-files.js";

/** An editor saves in several steps. They count as one change once it has been quiet for this long. */
const QUIET_MILLISECONDS = 120;

/**
 * Watches files, folders and globs until the signal comes. It gives the full paths that have changed since the last
 * time, and first an empty set as soon as no change can be missed.
 */
export async function* changesIn(paths: string[], signal: AbortSignal): AsyncGenerator<Set<string>> {
  const roots = new Set(paths.map(rootOf));
  const watcher = watch([...roots], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (path) => !roots.has(path) && isLeftOut(basename(path)) && !leadsToAny(path, roots),
  });
  let changed = new Set<string>();
  let events = 0;
  let failure: unknown;
  watcher.on("error", (error) => (failure = error));
  watcher.on("all", (_, path) => {
    changed.add(resolve(path));
    events++;
  });
  try {
    await once(watcher, "ready", { signal });
    while (!signal.aborted) {
      if (failure) throw failure;
      const given = changed;
      changed = new Set();
      yield given;
      if (changed.size === 0) await once(watcher, "all", { signal });
      for (let before = -1; before !== events; await sleep(QUIET_MILLISECONDS)) before = events;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await watcher.close();
  }
}

/** For a glob, the folder above its first wildcard. */
function rootOf(path: string): string {
  let root = path;
  while (kindOf(root) === "glob") root = dirname(root);
  return resolve(root);
}

function leadsToAny(folder: string, roots: Set<string>): boolean {
  return [...roots].some((root) => root.startsWith(folder + sep));
}
