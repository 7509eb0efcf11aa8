// The f64 cells that the kernel shares with the host, as assembly/simulate/clocks.ts lays them out.
export const STEPS = 0;
export const TIME = 1;
export const ENDED = 2;
export const UNTIL_STEP = 3;
export const UNTIL_TIME = 4;
export const OBSERVATIONS = 5;
