import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { startRig } from "../../tests/rig";
import { seedBoard } from "../../tests/rig/boards";
import { launchOptions, SIZES } from "../../tests/rig/chromium";
import { attachPen, line } from "../../tests/rig/pen";
import { clickedAt, mainThreadTime, median, medians, row, watchFor } from "./measure";

const FRAMES = 60;

export async function measureInk() {
  const rig = await startRig();
  const browser = await chromium.launch(launchOptions());
  try {
    const page = await browser.newPage({ viewport: SIZES.landscape, hasTouch: true });
    await page.goto((await rig.call("device.invite")).url);
    await page.getByRole("button", { name: "Connect" }).click();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    return await measureBoards(page, rig.network.origin);
  } finally {
    await Promise.all([browser.close(), rig.close()]);
  }
}

async function measureBoards(page, origin: string) {
  const pen = await attachPen(page);
  const stroke = (round: number) =>
    line([200, 200 + 20 * round, 0.2], [900, 260 + 20 * round, 0.9], 40);

  async function open(count: number): Promise<void> {
    await page.goto(`${origin}/new?board=b${count}`);
    await page.getByLabel("Board", { exact: true }).waitFor({ timeout: 60_000 });
    await sleep(1000 + count / 5);
  }

  async function perPenMove(round: number): Promise<number> {
    const [start, ...rest] = stroke(round);
    await pen.down(start);
    const time = await mainThreadTime(page, "ScriptDuration", rest.length, async () => {
      for (const point of rest) await pen.move(point);
    });
    await pen.up(rest.at(-1));
    return time;
  }

  const perFrame = (fingersAt: (step: number) => number[][]) => async (): Promise<number> => {
    await sleep(400);
    await pen.touch("touchStart", fingersAt(0));
    const time = await mainThreadTime(page, "TaskDuration", FRAMES, async () => {
      for (let frame = 1; frame <= FRAMES; frame++)
        await pen.touch("touchMove", fingersAt(Math.min(frame, FRAMES - frame)));
    });
    await pen.touch("touchEnd", []);
    return time;
  };
  const pan = perFrame((step) => [
    [300 + 15 * step, 300],
    [400 + 15 * step, 400],
  ]);
  const pinch = perFrame((step) => [
    [500 - 8 * step, 400],
    [680 + 8 * step, 400],
  ]);

  const rows = [];
  for (const count of [2000, 20_000]) await seedBoard(page, `b${count}`, count);
  await open(0);
  const [floor] = await medians(9, perPenMove);
  for (const count of [2000, 20_000]) {
    await open(count);
    const [move] = await medians(9, perPenMove);
    const [panning, pinching] = await medians(3, pan, pinch);
    rows.push(
      row(`pen-move-${count}`, "ms", move, floor, Math.min(1, 1.3 * floor)),
      row(`pan-${count}`, "ms", panning, null, 8),
      row(`pinch-${count}`, "ms", pinching, null, 8),
    );
  }

  // On the deepest board, from the pointer's event to the end of the transaction that holds the stroke.
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    addEventListener("pointerup", ({ timeStamp }) => (window.liftedAt = timeStamp), true);
    IDBObjectStore.prototype.put = function (...args) {
      if (this.name === "elements")
        this.transaction.addEventListener(
          "complete",
          () => (window.savedIn = performance.now() - window.liftedAt),
        );
      return put.apply(this, args);
    };
  });
  await sleep(3000);
  const [saved] = await medians(9, async (round) => {
    await pen.draw(stroke(round));
    await sleep(300);
    return page.evaluate(() => window.savedIn);
  });

  const gaps = [];
  const [exported] = await medians(5, async () => {
    await open(2000);
    await page.evaluate(() => {
      window.longestGap = 0;
      let last = performance.now();
      setInterval(() => {
        window.longestGap = Math.max(window.longestGap, performance.now() - last);
        last = performance.now();
      }, 1);
    });
    const seenAt = await watchFor(page, ".screen:not([inert]) > .dock .tray", "");
    await page.getByRole("button", { name: "Attach", exact: true }).click();
    const time = (await seenAt()) - (await clickedAt(page));
    gaps.push(await page.evaluate(() => window.longestGap));
    await page.getByRole("button", { name: "Remove attachment 1" }).click();
    return time;
  });
  return [
    ...rows,
    row("pen-saved", "ms", saved, null, 50),
    row("export", "ms", exported, null, 700),
    row("export-longest-task", "ms", median(gaps), null, 50),
  ];
}
