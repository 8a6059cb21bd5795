import { defineConfig } from "vitest/config";

const ENGINES = "test/engines/*.test.ts";

// The tests in test/engines/ need inference servers, so they run only with `--mode engines`.
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "engines" ? ENGINES : "test/**/*.test.ts"],
    exclude: ["**/node_modules/**", ...(mode === "engines" ? [] : [ENGINES])],
    testTimeout: mode === "engines" ? 300_000 : 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
}));
