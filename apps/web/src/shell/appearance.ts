import { DEFAULT_PREFERENCES } from "@lapdesk/protocol";
import type { Client } from "../data/client";

/** Puts the synced preferences where the style sheets can see them. */
export function followPreferences({ replica }: Client): void {
  function apply(): void {
    const { theme, density, motion } =
      replica.view.getState().preferences.get("this") ?? DEFAULT_PREFERENCES;
    Object.assign(document.documentElement.dataset, { theme, density, motion });
    // The system's bars take their colour from whichever of these applies.
    for (const meta of document.querySelectorAll<HTMLMetaElement>("meta[data-scheme]")) {
      const { scheme } = meta.dataset;
      meta.media =
        theme === "system"
          ? `(prefers-color-scheme: ${scheme})`
          : theme === scheme
            ? "all"
            : "not all";
    }
  }
  apply();
  replica.view.subscribe((now, before) => now.preferences !== before.preferences && apply());
}
