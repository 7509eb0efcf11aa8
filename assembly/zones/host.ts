// What the kernel calls outside itself.

/** Runs one of the model's compiled terms on the current discrete state. */
@external("model", "run")
export declare function run(term: i32): i32;

/** A new region of zeros. It does not return if a limit is reached. */
@external("host", "allocate")
export declare function allocate(bytes: u32): usize;


@external("host", "growStore")
export declare function growStore(): void;

/** Shows a move while the discrete state, the edges and the constraints are those of the move. */
@external("host", "showMove")
export declare function showMove(from: usize, to: usize, ordinal: u32): void;

/** Shows a part of a zone that meets the goal. */
@external("host", "showPiece")
export declare function showPiece(zone: usize): void;
