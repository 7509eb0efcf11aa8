/** Rejects if a worker fails to load or crashes. Each call replaces the one before. */
export function deathOf(worker: Worker): Promise<never> {
  return new Promise((_, reject) => {
    worker.onerror = ({ message }) =>
      reject(new Error(message || "soundly's worker could not be loaded; serve its files from the page's own origin"));
  });
}
