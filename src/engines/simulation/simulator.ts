export type Simulation = object;
