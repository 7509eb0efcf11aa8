// Checks of options, so that every task words the same fault in the same way. An option that is not given passes.
import { InputError } from "./errors.js";
import { grouped } from "./wording.js";

export function checkChoice(flag: string, value: string | undefined, choices: readonly string[]): void {
  if (value !== undefined && !choices.includes(value))
    throw new InputError(`${flag} must be one of ${choices.join(", ")}`);
}

export function checkCount(flag: string, value = 1, most = Infinity): void {
  if (Number.isSafeInteger(value) && value >= 1 && value <= most) return;
  throw new InputError(`${flag} must be a whole number from 1 ${most === Infinity ? "up" : `to ${grouped(most)}`}`);
}

export function checkPositive(flag: string, value = 1): void {
  if (!(value > 0 && value < Infinity)) throw new InputError(`${flag} must be a number above 0`);
}

export function checkConfidence(confidence = 0.5): void {
  if (!(confidence >= 0.5 && confidence < 1))
    throw new InputError("--confidence must be at least 0.5 and below 1, such as 0.99");
}

/** Messages name an option as the command spells it. */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The flags of those options among `names` that are set. */
export function givenFlags(options: object, names: string[]): string[] {
  const isGiven = (value: unknown): boolean => value !== undefined && value !== false && String(value) !== "";
  return Object.entries(options).flatMap(([name, value]) =>
    names.includes(name) && isGiven(value) ? flagOf(name) : [],
  );
}

/** An option that would have no effect leaves the user with the answer to another question. */
export function refuseOptions(options: object, names: string[], fault: string): void {
  const [flag] = givenFlags(options, names);
  if (flag) throw new InputError(`${flag} ${fault}`);
}
