import { defineConfig } from "@playwright/test";
import { launchOptions, SIZES } from "./tests/rig/chromium";

export default defineConfig({
  testDir: "apps/web/e2e",
  timeout: 90_000,
  expect: { timeout: 10_000 },
  workers: 2,
  forbidOnly: true,
  reporter: "dot",
  projects: [
    { name: "tablet", use: { viewport: SIZES.landscape } },
    {
      name: "phone",
      use: { viewport: SIZES.phone },
      testMatch: /(home|session|settings|blockers)\.spec/,
    },
  ],
  use: {
    launchOptions: launchOptions(),

    hasTouch: true,
    actionTimeout: 10_000,
    screenshot: "only-on-failure",
  },
});
