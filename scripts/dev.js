// Runs the demo, and rebuilds the app when its source changes. The open page then offers an update.

import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "vite";

// This build is not precompressed, so the next `npm start` must make its own.
rmSync("dist/.sources", { force: true });

const watcher = await build({ configFile: "apps/web/vite.config.ts", build: { watch: {} } });
await new Promise((resolve) => watcher.on("event", ({ code }) => code === "END" && resolve()));

spawn(process.execPath, ["bin/lapdesk.js", "demo", ...process.argv.slice(2)], {
  stdio: "inherit",
}).on("exit", (code) => process.exit(code ?? 0));
