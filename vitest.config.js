import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    dir: "test",
    isolate: false,
    testTimeout: 60_000,
    server: { deps: { external: [/\/build\//] } },
  },
});
