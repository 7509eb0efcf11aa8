import { quoted } from "../../base/wording.js";

/**
 * A block-structured model, sound by construction. A `loop` runs its first child, and then any number of times one of
 * the other children followed by the first again.
 */
export type ProcessTree =
  | { kind: "activity"; name: string }
  | { kind: "silent" }
  | { kind: "sequence" | "choice" | "parallel" | "loop"; children: ProcessTree[] };

/** Such as `sequence('a', choice('b', tau))`. */
export function formatTree(tree: ProcessTree): string {
  if (tree.kind === "silent") return "tau";
  return tree.kind === "activity" ? quoted(tree.name) : `${tree.kind}(${tree.children.map(formatTree).join(", ")})`;
}
