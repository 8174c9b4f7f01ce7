import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";

/** The slot that each ability presses, and what it holds unless the user has changed it. */
const SLOTS = {
  submit: { id: "ACT12", usual: ["CODEX", "composer.submit"] },
  dictate: { id: "ACT10_ACT11", usual: ["MIC"] },
};

interface Settings {
  desktop?: { "codex-micro-layout"?: { slots?: Record<string, object> } };
}

/** A key that was remapped could do anything, such as approve, so it is never pressed. */
export function findKeyProblem(codexFolder: string, ability: keyof typeof SLOTS): string | null {
  const path = join(codexFolder, "config.toml");
  const { id, usual } = SLOTS[ability];
  try {
    const settings: Settings = existsSync(path) ? parse(readFileSync(path, "utf8")) : {};
    const isUsual = Object.values(
      settings.desktop?.["codex-micro-layout"]?.slots?.[id] ?? {},
    ).every((value) => usual.includes(value as string));
    return isUsual ? null : `The Codex Micro key ${id} is remapped in Desktop's settings.`;
  } catch {
    return "Codex's config.toml can't be read, so Desktop's key layout is unknown.";
  }
}
