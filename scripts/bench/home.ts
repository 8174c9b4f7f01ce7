import { setTimeout as sleep } from "node:timers/promises";
import { mainThreadTime, row } from "./measure";

const COPIES = 5;
const FRAME_MS = 16;

/** Home with 5,000 sessions: the thousand real ones, stored five times over and opened offline. */
export async function measureLongHome({ rig, page }) {
  await page.goto(rig.network.origin);
  await sleep(1000);
  rig.network.reset("down");
  await page.evaluate(
    (copies) =>
      new Promise((resolve) => {
        indexedDB.open("lapdesk").onsuccess = ({ target }) => {
          const transaction = target.result.transaction(["records", "cursor"], "readwrite");
          const store = transaction.objectStore("records");
          transaction.objectStore("cursor").clear();
          transaction.oncomplete = resolve;
          store.getAll().onsuccess = ({ target: { result } }) => {
            for (const stored of result.filter(({ collection }) => collection === "sessions")) {
              const sessions = JSON.parse(stored.json).flatMap((session) =>
                Array.from({ length: copies }, (_, copy) => ({
                  ...session,
                  id: copy + session.id,
                })),
              );
              store.put({ ...stored, json: JSON.stringify(sessions) });
            }
          };
        };
      }),
    COPIES,
  );
  await page.reload();
  await page.locator("article").first().waitFor();

  const scroll = await mainThreadTime(page, "TaskDuration", 120, () =>
    page.evaluate(async () => {
      const scroller = document.querySelector(".home-list > *");
      for (let frame = 0; frame < 120; frame++) {
        scroller.scrollTop += 60;
        await new Promise(requestAnimationFrame);
      }
    }),
  );
  await page.getByRole("button", { name: "Search" }).click();
  const query = "fix the cart";
  const search = await mainThreadTime(page, "TaskDuration", query.length, () =>
    page.keyboard.type(query, { delay: 100 }),
  );
  rig.network.reset("up");
  return [
    row("home-5000-scroll", "ms", scroll, null, FRAME_MS),
    row("home-5000-search", "ms", search, null, 2 * FRAME_MS),
  ];
}
