import { chmodSync } from "node:fs";
import { join } from "node:path";
import { hasCode, LapdeskError, messageOf } from "@lapdesk/protocol";
import Sqlite, { type Database } from "better-sqlite3";
import { MIGRATIONS } from "./migrations";

function migrate(database: Database): void {
  const version = database.pragma("user_version", { simple: true }) as number;
  if (version > MIGRATIONS.length) {
    throw new LapdeskError(
      "cannot_start",
      `${database.name} is from a newer Lapdesk. Update Lapdesk.`,
    );
  }
  if (version === MIGRATIONS.length) return;
  database.transaction(() => {
    for (const migration of MIGRATIONS.slice(version)) database.exec(migration);
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  })();
}

export function openDatabase(stateFolder: string): Database {
  const path = join(stateFolder, "lapdesk.db");
  try {
    const database = new Sqlite(path);
    chmodSync(path, 0o600);
    database.pragma("journal_mode = WAL");
    // What a device was told is saved must outlast a power cut too.
    database.pragma("synchronous = FULL");
    migrate(database);
    return database;
  } catch (error) {
    if (hasCode(error, "cannot_start")) throw error;
    throw new LapdeskError("cannot_start", `${path} can't be opened: ${messageOf(error)}.`);
  }
}
