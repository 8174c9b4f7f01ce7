/** An init script. It notes when the first card is in the page, and the code fetched by then. */
export function noteFirstCard() {
  window.firstCard = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector("article")) return;
      observer.disconnect();
      const code = performance
        .getEntriesByType("resource")
        .filter(({ name }) => /\.(js|css)$/.test(name));
      const bytes = code.reduce((sum, { transferSize }) => sum + transferSize, 0);
      requestAnimationFrame(() => resolve({ milliseconds: performance.now(), bytes }));
    }).observe(document, { childList: true, subtree: true });
  });
}

export const readFirstCard = (page) => page.evaluate(() => window.firstCard);

/** Makes the next load a cold one. The pairing stays. */
export async function forgetDownloads(page) {
  const { origin } = new URL(page.url());
  await page.goto("about:blank");
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Storage.clearDataForOrigin", {
    origin,
    storageTypes: "service_workers,cache_storage",
  });
  await cdp.send("Network.clearBrowserCache");
  await cdp.detach();
}
