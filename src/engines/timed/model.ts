export type TimedModel = object;
