import type { PushPayload } from "@lapdesk/protocol";

declare const self: ServiceWorkerGlobalScope;

async function open(url: string): Promise<void> {
  const [app] = await self.clients.matchAll({ type: "window" });
  const { pathname, search } = new URL(url);
  if (!app) {
    await self.clients.openWindow(url);
    return;
  }
  // Moving within the running app keeps what is on its screen.
  app.postMessage({ open: pathname + search });
  await app.focus();
}

/** For browsers that don't show a declarative push by themselves. */
export function showPushes(): void {
  self.addEventListener("push", (event) => {
    if (!event.data) return;
    const {
      title,
      body,
      navigate,
      app_badge: badge,
    } = (event.data.json() as PushPayload).notification;
    const showing = self.registration.showNotification(title, {
      body,
      data: navigate,
      tag: navigate,
      icon: "/icon-192.png",
    });
    event.waitUntil(Promise.all([showing, self.navigator.setAppBadge?.(badge)]));
  });
  self.addEventListener("notificationclick", (event) => {
    event.notification.close();
    event.waitUntil(open(event.notification.data as string));
  });
}
