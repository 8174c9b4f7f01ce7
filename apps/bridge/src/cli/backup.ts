import { print } from "./output";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LapdeskError } from "@lapdesk/protocol";
import type { Command } from "commander";
import { findStateFolder } from "../state-folder";
import { applyStagedRestore, BEFORE_RESTORE, stageRestore, writeBackup } from "../store/backup";
import { requireUsableState } from "../store/database";
import { tryLock } from "../store/lock";
import { call, isBridgeRunning } from "./client";

const RESTART_TIMEOUT_MS = 30_000;

export function backup(
  program: Command,
  file = `lapdesk-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}.backup`,
): void {
  const path = resolve(file);
  const files = writeBackup(findStateFolder(process.env), path);
  print(program, { path, files }, `Saved the database and ${files} images and files to ${path}.`);
}

export async function restore(program: Command, file: string): Promise<void> {
  const stateFolder = findStateFolder(process.env);
  const isRunning = await isBridgeRunning();
  if (isRunning && (await call("bridge.status", {})).bridge.demo)
    throw new LapdeskError("busy", "The demo is running. Stop it first.");
  requireUsableState(stateFolder);
  const staged = stageRestore(stateFolder, resolve(file));
  const unlock = tryLock(stateFolder);
  if (unlock) {
    applyStagedRestore(stateFolder);
    unlock();
  } else {
    await call("bridge.restart", {});
    for (
      const deadline = Date.now() + RESTART_TIMEOUT_MS;
      existsSync(staged) || !(await isBridgeRunning());
      await sleep(50)
    ) {
      if (Date.now() > deadline)
        throw new LapdeskError(
          "timed_out",
          "The bridge has not come back. The restore finishes when it next starts.",
        );
    }
  }
  print(
    program,
    { restored: resolve(file) },
    `Restored. Devices catch up by themselves. The earlier database is ${join(stateFolder, BEFORE_RESTORE)}.`,
  );
}
