export type ChainOptions = object;
