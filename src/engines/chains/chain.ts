export type Chain = object;
