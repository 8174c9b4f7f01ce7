// Runs before anything is installed, so it is plain JavaScript with no dependencies.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const STAMP = "node_modules/.lapdesk-installed";
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

function npm(...args) {
  // On standard error, so that `--json` output stays clean.
  const { status } = spawnSync("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], {
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(20);
}

function describeWanted() {
  return `${major} ${createHash("sha256").update(readFileSync("package-lock.json")).digest("hex")}`;
}

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Lapdesk needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(20);
}

const installed = existsSync(STAMP) ? readFileSync(STAMP, "utf8") : null;
if (installed !== describeWanted()) {
  console.error("Installing dependencies…");
  npm("install", "--include=dev", "--include=optional");
  // SQLite's binding is built for one major version of Node.
  if (installed && !installed.startsWith(`${major} `)) npm("rebuild", "better-sqlite3");
  writeFileSync(STAMP, describeWanted());
}
