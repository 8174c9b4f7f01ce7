// Everything that `npm test` runs. A failing step does not hide the ones after it.

import { spawnSync } from "node:child_process";
import { findChromium, NO_CHROMIUM } from "../tests/rig/chromium";

const STEPS = [
  ["node", "scripts/check.js"],
  ["vitest", "run"],
  ["playwright", "test"],
];

if (!findChromium()) {
  console.error(NO_CHROMIUM);
  process.exit(1);
}

const failures = STEPS.filter(
  ([program, ...args]) => spawnSync(program, args, { stdio: "inherit" }).status !== 0,
);
for (const step of failures) console.error("Failed:", ...step);
process.exitCode = failures.length === 0 ? 0 : 1;
