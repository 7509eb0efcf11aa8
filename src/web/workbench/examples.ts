export interface Example {
  kind: string;
  title: string;
  description: string;
  /** Paths within examples/. They are opened as if they had been dropped together. */
  files: string[];
  task?: string;
  properties?: string;
  options?: Record<string, string>;
}

export const examples: Example[] = [];
