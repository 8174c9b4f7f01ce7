import { accessSync, chmodSync, constants, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, LapdeskError, messageOf } from "@lapdesk/protocol";
import Sqlite, { type Database } from "better-sqlite3";
import { MIGRATIONS } from "./migrations";

export function databasePath(stateFolder: string): string {
  return join(stateFolder, "lapdesk.db");
}

export function requireKnownFormat(database: Database): number {
  const version = database.pragma("user_version", { simple: true }) as number;
  if (version > MIGRATIONS.length)
    throw new LapdeskError(
      "cannot_start",
      `${database.name} is from a newer Lapdesk. Update Lapdesk.`,
    );
  return version;
}

export function migrate(database: Database): void {
  const version = requireKnownFormat(database);
  if (version === MIGRATIONS.length) return;
  database.transaction(() => {
    for (const migration of MIGRATIONS.slice(version)) database.exec(migration);
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  })();
}

/** Refuses a state folder that can't be written or is too new, and changes nothing in it. */
export function requireUsableState(stateFolder: string): void {
  let nearest = stateFolder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(`${nearest}/.`, constants.W_OK);
  } catch (error) {
    throw new LapdeskError(
      "cannot_start",
      `${stateFolder} can't be written (${(error as NodeJS.ErrnoException).code}). Fix its permissions, or set LAPDESK_HOME to another folder.`,
    );
  }
  if (!existsSync(databasePath(stateFolder))) return;
  const database = new Sqlite(databasePath(stateFolder), { fileMustExist: true });
  try {
    requireKnownFormat(database);
  } catch (error) {
    // A damaged database is for opening it to report, and for a restore to replace.
    if (error instanceof LapdeskError) throw error;
  } finally {
    database.close();
  }
}

export function openDatabase(stateFolder: string): Database {
  const path = databasePath(stateFolder);
  let database: Database | undefined;
  try {
    database = new Sqlite(path);
    chmodSync(path, 0o600);
    database.pragma("journal_mode = WAL");
    // What a device was told is saved must outlast a power cut too.
    database.pragma("synchronous = FULL");
    migrate(database);
    return database;
  } catch (error) {
    database?.close();
    if (hasCode(error, "cannot_start")) throw error;
    throw new LapdeskError(
      "cannot_start",
      `${path} can't be opened: ${messageOf(error)}. \`lapdesk restore\` brings back a backup.`,
    );
  }
}
