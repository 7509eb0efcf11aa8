export type Log = object;
