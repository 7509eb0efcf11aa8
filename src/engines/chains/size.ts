import { InputError } from "../../base/errors.js";
import { grouped } from "../../base/wording.js";

/** All commands go into one function, whose size and locals WebAssembly limits. */
const MOST = { commands: 20_000, branches: 100_000, variables: 5000 };

/** Refuses a chain that cannot be compiled. Call it as soon as any of the counts is known. */
export function checkSize(counts: Partial<typeof MOST>, advice = ""): void {
  for (const [name, count] of Object.entries(counts)) {
    const most = MOST[name as keyof typeof MOST];
    if (count > most) throw new InputError(`a chain may have at most ${grouped(most)} ${name}${advice}`);
  }
}
