import { defineConfig } from "@playwright/test";
import { launchOptions, SIZES } from "./tests/rig/chromium";

/** What fits in `npm test`'s five minutes. `npm run test:full` runs the rest. */
const QUICK = /(main-job|blockers|messages|install)\.spec/;

const mainJob = (use) => ({ testMatch: /main-job/, use: { viewport: SIZES.landscape, ...use } });

export default defineConfig({
  testDir: "apps/web/e2e",
  timeout: 90_000,
  expect: { timeout: 10_000 },
  workers: 2,
  // One that passes only the second time is reported as flaky.
  retries: 1,
  forbidOnly: true,
  reporter: "dot",
  projects: [
    {
      name: "https",
      ...mainJob({
        ignoreHTTPSErrors: true,
        launchOptions: launchOptions("--ignore-certificate-errors"),
      }),
    },
    { name: "tarball", ...mainJob({ installation: { from: "tarball" } }) },
    { name: "git", ...mainJob({ installation: { from: "git" } }) },
    {
      name: "node-24",
      ...mainJob({ installation: { from: "tarball", node: process.env.LAPDESK_NODE_24 ?? null } }),
    },
    { name: "tablet", use: { viewport: SIZES.landscape }, testMatch: QUICK },
    { name: "tablet-full", use: { viewport: SIZES.landscape }, testIgnore: QUICK },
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
