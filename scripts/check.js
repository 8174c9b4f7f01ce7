// Format, lint with the import rules, and types.

import { spawnSync } from "node:child_process";

const PROJECTS = [".", "apps/web", "apps/web/src/service-worker", "packages/ink"];

const CHECKS = [
  ["prettier", "--check", "--log-level=warn", "."],
  ["oxlint", "--deny-warnings"],
  ...PROJECTS.map((project) => ["tsc", "--project", project]),
  ["node", "scripts/notices.js", "--check"],
];

for (const [program, ...args] of CHECKS) {
  const hasPassed = spawnSync(program, args, { stdio: "inherit" }).status === 0;
  console.log(hasPassed ? "ok    " : "FAILED", program, ...args);
  if (!hasPassed) process.exitCode = 1;
}
