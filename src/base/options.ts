/** The options that every task accepts. */
export interface CommonOptions {
  /** Seconds for each property of `check`, and for each input elsewhere. */
  timeout?: number;
  /** Megabytes that the kernels may hold at once. */
  memory?: number;
  /** The most threads to use. The default is one for each core. */
  threads?: number;
  /** Repeats a random run. Without it a seed is drawn and reported. */
  seed?: number;
  /** Forces a method. Without it the task picks one, and says which. */
  engine?: string;
  /** Adds a drawing of the model to the Report's figures. */
  draw?: boolean;
  /** Stops the task, which then resolves to what is known so far. */
  signal?: AbortSignal;
  /** Called several times a second during long work. */
  onProgress?: (progress: Progress) => void;
}

export interface Progress {
  /** What is being done, such as "exploring". */
  activity: string;
  done: number;
  total?: number;
  /** What `done` and `total` count, such as "states". */
  unit: string;
  /** The memory that the kernels hold. */
  bytes?: number;
}

export const DEFAULT_TIMEOUT_SECONDS = 60;
export const DEFAULT_MEMORY_MEGABYTES = 2048;
