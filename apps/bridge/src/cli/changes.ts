import { existsSync, readFileSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { LapdeskError, messageOf } from "@lapdesk/protocol";

/** One thing that setup or uninstall does to the machine. */
export interface MachineChange {
  description: string;
  apply(): Promise<void>;
  /** Also called for a change that failed part of the way. */
  undo?(): Promise<void>;
}

/** Makes every change, or leaves the machine as it was. */
export async function applyAll(changes: MachineChange[]): Promise<void> {
  const begun: MachineChange[] = [];
  let isInterrupted = false;
  const interrupt = (): void => void (isInterrupted = true);
  process.on("SIGINT", interrupt);
  try {
    for (const change of changes) {
      begun.unshift(change);
      await change.apply();
      if (isInterrupted) throw new LapdeskError("not_done", "Interrupted.");
    }
  } catch (error) {
    const left: string[] = [];
    for (const change of begun) await change.undo?.().catch(() => left.push(change.description));
    const state =
      left.length === 0 ? "Nothing was changed." : `This could not be undone: ${left.join("; ")}.`;
    throw new LapdeskError("not_done", `${messageOf(error).replace(/\.?$/, ".")} ${state}`);
  } finally {
    process.off("SIGINT", interrupt);
  }
}

/** Writes a file, or with null deletes it. */
export function changeFile(
  description: string,
  path: string,
  content: string | null,
): MachineChange {
  const before = existsSync(path) ? readFileSync(path, "utf8") : null;
  let madeFolder: string | undefined;
  async function put(text: string | null): Promise<void> {
    if (text === null) return rm(path, { force: true });
    madeFolder ??= await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, text, { mode: 0o600 });
  }
  return {
    description: `${description} ${path}`,
    apply: () => put(content),
    undo: () => (madeFolder ? rm(madeFolder, { recursive: true, force: true }) : put(before)),
  };
}
