// WebAssembly text that reads a packed state, whose words are in the locals $w0, $w1, ...
import type { Expression } from "../../../base/expression.js";
import type { Problem } from "../../../base/report.js";
import { type Code, compileExpression, i32, i64, type Scope } from "../../../runtime/compile-expression.js";
import type { Field, Layout } from "./layout.js";

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** The end of a function's locals, and then its body, with the words that it reads loaded from `address`. */
export function withWords(body: string, address: string): string {
  const words = [...new Set(body.match(/(?<=\$w)\d+/g))].map(Number);
  const loads = words.map((word) => `(local.set $w${word} (i64.load offset=${8 * word} (local.get ${address})))`);
  return [...words.map((word) => `(local $w${word} i64)`), ...loads, body].join("\n");
}

/** An i32 of some bits of the state. */
export function bitsAt({ word, shift, bits }: Pick<Field, "word" | "shift" | "bits">): string {
  return `(i32.and (i32.wrap_i64 (i64.shr_u (local.get $w${word}) ${i64(shift)})) ${i32(2 ** bits - 1)})`;
}

/** The scope in which a variable is a place's count. `atom` compiles all other leaves. */
export function placeScope(layout: Layout, errors: Problem[], atom?: (node: Expression) => Code): Scope {
  const compile = (node: Expression): Code => {
    if (node.kind !== "variable") return atom!(node);
    const home = layout.homeOf(node.index);
    if (!home) return compileExpression(layout.formulaOf(node.index), { errors, compile });
    const value = bitsAt(home.field);
    return { type: "int", text: home.code === undefined ? value : `(i32.eq ${value} ${i32(home.code)})` };
  };
  return { errors, compile };
}
