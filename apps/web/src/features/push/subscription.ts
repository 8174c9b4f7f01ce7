import { hasCode, type PushAddress, type PushStatus } from "@lapdesk/protocol";
import type { Client } from "../../data/client";
import { note, recall } from "../../data/local";
import { goTo } from "../../ui/navigation";

export function canPush(): boolean {
  return "PushManager" in window && "serviceWorker" in navigator;
}

async function subscribe({ commands }: Client, status: PushStatus): Promise<void> {
  const { pushManager } = await navigator.serviceWorker.ready;
  const known = await pushManager.getSubscription();
  // One that the Mac does not know may have been made with another Mac's key.
  const isSound = known !== null && known.endpoint === status.endpoint && !status.isGone;
  if (isSound) return;
  await known?.unsubscribe();
  const { endpoint, keys } = (
    await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: status.publicKey })
  ).toJSON();
  await commands.act("push.subscribe", { endpoint, keys } as PushAddress);
}

/** Call it straight from a tap, with the status already fetched: iOS asks for permission only then. */
export async function enablePush(client: Client, status: PushStatus): Promise<void> {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error(
      "Notifications are not allowed. Allow them for Lapdesk in the system's settings.",
    );
  }
  await subscribe(client, status);
  note("wantsPush", true);
}

export async function disablePush({ commands }: Client): Promise<void> {
  await commands.act("push.unsubscribe", {});
  note("wantsPush", false);
  await (await (await navigator.serviceWorker.ready).pushManager.getSubscription())?.unsubscribe();
}

export async function readPushStatus({ commands, memory }: Client): Promise<PushStatus> {
  await memory.get("push check");
  return commands.query("push.status", {});
}

/** iOS drops subscriptions without a word, so each launch checks. */
export function recheckPush(client: Client): void {
  client.memory.set("push check", renewIfDropped(client));
}

async function renewIfDropped(client: Client): Promise<void> {
  if (!canPush() || !recall("wantsPush")) return;
  await client.commands.untilLive();
  try {
    if (Notification.permission !== "granted") await disablePush(client);
    else await subscribe(client, await client.commands.query("push.status", {}));
  } catch (error) {
    if (hasCode(error, "unreachable")) return;
    client.notices.show({
      tone: "error",
      text: "Notifications have stopped on this device.",
      stays: true,
      action: { label: "Settings", run: () => goTo("/settings") },
    });
  }
}
