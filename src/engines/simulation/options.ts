export type SimulationOptions = object;
