export type MiningOptions = object;
