import type { Client } from "../data/client";
import { note } from "../data/local";

export function reconnectOnReturn({ connection }: Client): void {
  connection.onReach = (layer) => note(layer === "mac" ? "macReachedAt" : "liveAt", Date.now());
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) connection.replaceSocket();
  });
  for (const event of ["online", "offline"])
    addEventListener(event, () => connection.replaceSocket());
}

/** A pairing that the owner did not make must not go unnoticed. */
export function announceNewDevices({ replica, connection, commands, notices }: Client): void {
  replica.view.subscribe(({ devices }, before) => {
    if (devices === before.devices || before.devices.size === 0) return;
    for (const { id, name } of devices.values()) {
      if (before.devices.has(id) || id === connection.state.getState().pairing?.deviceId) continue;
      notices.show({
        tone: "info",
        text: `A new device, “${name}”, was paired with the Mac.`,
        stays: true,
        action: {
          label: "Revoke it",
          run: () => void commands.act("device.revoke", { deviceId: id }),
        },
      });
    }
  });
}
