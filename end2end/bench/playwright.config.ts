import { defineConfig } from "@playwright/test";
import tests from "../playwright.config.ts";

// One at a time, so that nothing else competes for the cores.
export default defineConfig(tests, {
  testDir: ".",
  testMatch: "*.bench.ts",
  fullyParallel: false,
  workers: 1,
  timeout: 900_000,
});
