// Takes the docs' pictures from the demo. With a folder as argument, takes every screen in every
// size and theme there, for looking over. A pattern after that picks screens by name.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { runCli, spawnBridge } from "../tests/rig";
import { launchOptions, SIZES } from "../tests/rig/chromium";
import { SCREENS } from "./screens";

const [reviewFolder, only = ""] = process.argv.slice(2);
const folder = reviewFolder ?? "docs/images";
const home = mkdtempSync(join(tmpdir(), "lapdesk-"));
const env = { HOME: home, LAPDESK_HOME: home, PATH: process.env.PATH };
const demo = await spawnBridge(["demo", "--port", "0"], env);
const browser = await chromium.launch(launchOptions());

async function capture(page: Page, name: string): Promise<void> {
  const sizes = reviewFolder ? Object.entries(SIZES) : [["", SIZES.landscape] as const];
  for (const [sizeName, size] of sizes) {
    for (const colorScheme of reviewFolder ? (["light", "dark"] as const) : (["light"] as const)) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      await page.waitForTimeout(250);
      await page.screenshot({
        path: join(folder, reviewFolder ? `${name}-${sizeName}-${colorScheme}.png` : `${name}.png`),
      });
    }
  }
  await page.setViewportSize(SIZES.landscape);
}

try {
  mkdirSync(folder, { recursive: true });
  const page = await browser.newPage({
    viewport: SIZES.landscape,
    hasTouch: true,
    deviceScaleFactor: reviewFolder ? 1 : 1.5,
  });
  page.setDefaultTimeout(10_000);
  await page.goto(JSON.parse((await runCli(["pair", "--json"], env)).stdout).url);
  for (const { name, inDocs, open } of SCREENS) {
    await open(page);
    if (reviewFolder ? name.match(only) : inDocs) await capture(page, name);
  }
} finally {
  await browser.close();
  await demo.stop();
  rmSync(home, { recursive: true });
}
