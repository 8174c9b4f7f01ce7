import { join } from "node:path";
import Sqlite from "better-sqlite3";

/**
 * Claims a state folder, and returns the function that frees it. Null when another bridge has it.
 * The lock is the kernel's, so it ends with the process however that ends.
 */
export function tryLock(stateFolder: string): (() => void) | null {
  const lock = new Sqlite(join(stateFolder, "bridge.lock"), { timeout: 0 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY") return null;
    throw error;
  }
}
