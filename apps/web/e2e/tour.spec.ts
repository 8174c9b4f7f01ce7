import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SCREENS } from "../../../scripts/screens";
import { spawnBridge } from "../../../tests/rig";
import { expectAccessible } from "./accessibility";
import { test } from "./fixtures";

test("every screen of the demo opens, and axe finds nothing serious on it", async ({ page }) => {
  test.slow();
  const home = mkdtempSync(join(tmpdir(), "lapdesk-"));
  const demo = await spawnBridge(["demo", "--port", "0"], {
    HOME: home,
    LAPDESK_HOME: home,
    PATH: process.env.PATH,
  });
  try {
    await page.goto(demo.url);
    for (const { name, open } of SCREENS)
      await test.step(name, () => open(page).then(() => expectAccessible(page)));
  } finally {
    await demo.stop();
    rmSync(home, { recursive: true });
  }
});
