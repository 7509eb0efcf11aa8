import type { Marks } from "../../report/pictures/marks.js";

/** Where findings and runs are shown: the pictures of a Report, or a diagram in an editor. */
export interface Stage {
  /** Without a scene, the model is shown bare. */
  show(scene?: Scene): void;
}

export interface Scene extends Marks {
  /** The index of the exhibit, and how many steps of its run have been taken. */
  exhibit: number;
  taken?: number;
}
