// WebAssembly text that reads a packed state, whose words are in the locals $w0, $w1, ...
import type { Expression } from "../../../base/expression.js";
import { type Code, compileExpression, i32, i64, type Scope } from "../../../runtime/compile-expression.js";
import type { Field, Layout } from "./layout.js";

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export const declareWords = (words: number[]): string => words.map((word) => `(local $w${word} i64)`).join("");

export function loadWords(words: number[], address: string): string {
  return words.map((word) => `(local.set $w${word} (i64.load offset=${8 * word} (local.get ${address})))`).join("");
}

/** An i32 of some bits of the state. */
export function bitsAt({ word, shift, bits }: Pick<Field, "word" | "shift" | "bits">): string {
  return `(i32.and (i32.wrap_i64 (i64.shr_u (local.get $w${word}) ${i64(shift)})) ${i32(2 ** bits - 1)})`;
}

/** The scope in which a variable is a place's count. `atom` compiles all other leaves. */
export function placeScope(layout: Layout, errors: Error[], atom?: (node: Expression) => Code): Scope {
  const compile = (node: Expression): Code => {
    if (node.kind !== "variable") return atom!(node);
    const home = layout.homeOf(node.index);
    if (!home) return compileExpression(layout.formulaOf(node.index), { errors, compile });
    const value = bitsAt(home.field);
    return { type: "int", text: home.code === undefined ? value : `(i32.eq ${value} ${i32(home.code)})` };
  };
  return { errors, compile };
}
