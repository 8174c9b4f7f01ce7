import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_APPS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

export const NO_CHROMIUM =
  "No Chromium was found. Run `npx playwright install chromium` (on Debian, `apt-get install chromium`), or set LAPDESK_CHROMIUM.";

export function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const candidates = process.env.LAPDESK_CHROMIUM
    ? [process.env.LAPDESK_CHROMIUM]
    : [...onPath, ...MAC_APPS, chromium.executablePath()];
  return candidates.find((path) => existsSync(path));
}

export function launchOptions(...args: string[]) {
  // The browser resolves no name but loopback's, so it reaches only servers that a test started.
  return {
    executablePath: findChromium(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", ...args],
  };
}

export const SIZES = {
  landscape: { width: 1180, height: 820 },
  portrait: { width: 820, height: 1180 },
  phone: { width: 390, height: 844 },
};
