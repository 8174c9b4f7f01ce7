import { existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const EXIT_POLL_MS = 10;
const EXIT_POLLS = 30;

/** The checkout's own copy of Codex. An installed Lapdesk has none. */
export function findDevCodex(): string | undefined {
  const folders = createRequire(import.meta.url).resolve.paths("@openai/codex") ?? [];
  return folders
    .map((folder) => join(folder, "@openai/codex/bin/codex.js"))
    .find((path) => existsSync(path));
}

/** Takes the id that the bridge noted, so that it is never used again for some later process. */
export function readServerId(stateFolder: string): number | undefined {
  const path = join(stateFolder, "codex-server.pid");
  if (!existsSync(path)) return undefined;
  const id = Number(readFileSync(path, "utf8"));
  rmSync(path);
  return id;
}

/** Ends a detached process and its children, and gives them a moment to go. */
export async function endGroup(leader: number | undefined, signal: NodeJS.Signals): Promise<void> {
  if (!leader) return;
  try {
    process.kill(-leader, signal);
    for (let poll = 0; poll < EXIT_POLLS && process.kill(-leader, 0); poll++)
      await sleep(EXIT_POLL_MS);
  } catch (error) {
    // macOS says EPERM of a group whose members have all exited but not been reaped.
    if (!["ESRCH", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
