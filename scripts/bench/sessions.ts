import { setTimeout as sleep } from "node:timers/promises";
import { say, waitFor } from "@lapdesk/scripted-model";
import { createGate } from "../../tests/rig";
import { createRandom } from "../../tests/rig/random";
import { clickedAt, medians, now, row, watchFor } from "./measure";

const ROUNDS = 9;

/** From the tap to the newest reply in the DOM, with nothing of the session on the device. */
export async function measureOpening({ rig, page, sessions }) {
  const opening = (sessionId) => async () => {
    await rig.call("layout.pin", { sessionId });
    await page.goto(rig.network.origin);
    await page.evaluate(
      () =>
        new Promise((resolve) => {
          indexedDB.open("lapdesk").onsuccess = ({ target }) => {
            target.result
              .transaction("transcripts", "readwrite")
              .objectStore("transcripts")
              .clear().onsuccess = resolve;
          };
        }),
    );
    await sleep(1000);
    const seenAt = await watchFor(page, '[data-item="agent"]', "");
    await page.locator(`a[href="/session/${sessionId}"]`).click();
    return (await seenAt()) - (await clickedAt(page));
  };
  const [floor, long, longest] = await medians(
    ROUNDS,
    ...[sessions.short, sessions.long, sessions.longest].map(opening),
  );
  const budget = Math.min(150, 1.3 * floor);
  return [
    row("open-500-turns", "ms", long, floor, budget),
    row("open-5000-turns", "ms", longest, floor, budget),
  ];
}

/** The network comes back with no `online` event, as when only the Mac was out of reach. */
export async function measureCatchingUp({ rig, page }) {
  rig.script = ({ prompt }) => [say(`Heard: ${prompt}`)];
  const sessionId = await rig.finish("Catching up");
  await page.goto(`${rig.network.origin}/session/${sessionId}`);
  await page.locator("[data-item]").first().waitFor();
  const random = createRandom();
  const [value] = await medians(ROUNDS, async (round) => {
    rig.network.reset("down");
    await rig.send(sessionId, `Missed ${round}`);
    const seenAt = await watchFor(page, '[data-item="agent"]', `Heard: Missed ${round}`);
    await sleep(2000 + 1000 * random());
    rig.network.mode = "up";
    const returnedAt = now();
    return (await seenAt()) - returnedAt;
  });
  return [row("catch-up", "ms", value, null, 500)];
}

/** Everything on the wire, both ways, from Working to Completed while Home is open. */
export async function measureStatusBytes({ rig, page, sessions }) {
  await page.goto(rig.network.origin);
  const [value] = await medians(ROUNDS, async () => {
    const gate = createGate();
    rig.script = () => [say("Nearly there"), waitFor(gate.opened)];
    await rig.send(sessions.short, "Work");
    await sleep(600);
    const before = rig.network.bytes;
    gate.open();
    await rig.untilStatus(sessions.short, "completed");
    await sleep(400);
    return rig.network.bytes - before;
  });
  return [row("status-bytes", "B", value, null, 500)];
}
