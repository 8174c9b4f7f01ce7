import type { Client } from "../data/client";

/** Lets Home paint before the whole app is fetched for offline use. */
const REGISTER_DELAY_MS = 300;

async function register({ notices, connection }: Client): Promise<void> {
  const { Workbox } = await import("workbox-window");
  const worker = new Workbox("/sw.js");
  function offer(run: () => void): void {
    notices.show({
      tone: "info",
      text: "An update is ready. Drafts are kept.",
      stays: true,
      action: { label: "Update", run },
    });
  }
  worker.addEventListener("waiting", () =>
    offer(() => {
      worker.addEventListener("controlling", () => location.reload());
      worker.messageSkipWaiting();
      // Another window may have let it in already.
      void navigator.serviceWorker.ready.then(({ waiting }) => waiting ?? location.reload());
    }),
  );
  await worker.register();
  // A page that was loading while the worker took over is left out, and could load no more offline.
  void navigator.serviceWorker.ready.then(
    ({ active }) => navigator.serviceWorker.controller ?? active?.postMessage({ type: "CLAIM" }),
  );
  // A new version of the app comes with a restart of the bridge.
  connection.state.subscribe(({ reach }) => {
    if (reach === "live" || reach === "outdated") worker.update().catch(() => {});
  });
}

/** A new version downloads whole in the background, and takes over only when the user says so. */
export function watchForUpdates(client: Client): void {
  if (!("serviceWorker" in navigator)) return;
  // Registering fails with no network, and is tried again at the next launch.
  setTimeout(() => register(client).catch(() => {}), REGISTER_DELAY_MS);
}
