export const METHODS = ["clopper-pearson", "dkw", "hoeffding", "apmc", "normal", "student", "sprt", "bayes"] as const;
export type Method = (typeof METHODS)[number];

export interface ChainOptions {
  /** Values for open constants, as "N=5,p=0.1" or { N: 5 }. A range, START:END or START:STEP:END, makes a sweep. */
  const?: string | Record<string, number | boolean | string>;
  /** The number of paths to sample. Give at most two of `samples`, `confidence` and `width`. */
  samples?: number;
  /** The probability that an interval holds the truth, or that a verdict is right. */
  confidence?: number;
  /** The distance from an estimate to each end of its interval. For SPRT, that from the threshold to each hypothesis. */
  width?: number;
  /** The statistical method. The default is Clopper-Pearson for probabilities, and DKW for bounded rewards. */
  method?: Method;
  /** The two parameters of the Beta prior of the Bayesian methods. */
  prior?: [number, number];
  /** The steps after which a path that no bound ends is left undecided. */
  pathLength?: number;
  /** Adds a path for each outcome to the Report's figures. That is the default when there is a single query. */
  examples?: boolean;
  /** Receives the results, or those of a sweep, as a CSV table. */
  csv?: (text: string) => unknown;
}

export const DEFAULT_CONFIDENCE = 0.99;
export const DEFAULT_WIDTH = 0.005;
export const DEFAULT_PATH_LENGTH = 1_000_000;
