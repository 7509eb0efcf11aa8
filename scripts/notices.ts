import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
}

/** The licences of the packages that the bundled files come from, which must travel with the bundle. */
export function noticesFor(bundledFiles: string[]): string {
  const folders = bundledFiles.flatMap((path) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0] ?? []);
  const packagesByText = new Map<string, Set<string>>();
  for (const folder of [...new Set(folders)].sort()) {
    const { name, version, license = "" } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest;
    const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)/i.test(file));
    const text = files.map((file) => readFileSync(join(folder, file), "utf8").trim()).join("\n\n");
    packagesByText.set(text, (packagesByText.get(text) ?? new Set<string>()).add(`${name} ${version} (${license})`));
  }
  const notices = [...packagesByText].map(([text, packages]) => `${[...packages].join("\n")}\n\n${text}\n`);
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}
