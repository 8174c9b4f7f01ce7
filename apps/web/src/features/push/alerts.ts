import { type AlertCategory, countNeedingAttention } from "@lapdesk/protocol";
import type { Client } from "../../data/client";
import { TableEditor } from "../../data/tables";
import { goTo } from "../../ui/navigation";

const ENDINGS: Record<AlertCategory, string> = {
  approval: "needs approval.",
  question: "is waiting for you.",
  error: "hit an error.",
  pinnedDone: "is done.",
  results: "",
};

/** Whether a session, or its card, is in view. Null stands for Home as a whole. */
function isOnScreen(path: string | null): boolean {
  if (document.querySelector(".board, dialog[open]")) return false;
  if (location.pathname === (path ?? "/")) return true;
  const box = document.querySelector(`article a[href="${path}"]`)?.getBoundingClientRect();
  return box !== undefined && box.top > 0 && box.bottom < innerHeight;
}

function keepBadge({ replica }: Client): void {
  if (!("setAppBadge" in navigator)) return;
  let isDue = false;
  replica.view.subscribe(() => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      // Refused until notifications are allowed.
      navigator
        .setAppBadge(countNeedingAttention(new TableEditor(replica.view.getState())))
        .catch(() => {});
    }, 500);
  });
}

/** While the app is on screen it shows an event itself, and tells the Mac to hold the push back. */
export function answerAlerts(client: Client): void {
  const { connection, replica, notices } = client;
  connection.onAlert = ({ category, sessionId }) => {
    if (document.hidden) return false;
    const path = sessionId ? `/session/${sessionId}` : "/?filter=priority";

    const title = replica.view.getState().sessions.get(sessionId ?? "")?.title;
    if (!isOnScreen(sessionId ? path : null)) {
      notices.show({
        tone: "info",
        text: title ? `“${title}” ${ENDINGS[category]}` : "Several results are ready.",
        action: { label: "Open", run: () => goTo(path) },
      });
    }
    return true;
  };
  keepBadge(client);
  // A tap on a notification, passed on by the service worker.
  navigator.serviceWorker?.addEventListener(
    "message",
    ({ data }: MessageEvent<{ open?: string }>) => data.open && goTo(data.open),
  );
}
