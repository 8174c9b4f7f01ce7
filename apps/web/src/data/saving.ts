import type { Table } from "dexie";
import type { Database } from "./database";

/** What a write meets when the browser has closed the database under the app, as iOS does. */
const CONNECTION_LOST = new Set(["UnknownError", "InvalidStateError", "DatabaseClosedError"]);

/** Runs a write that is safe to repeat, once more on a new connection if the old one was lost. */
export async function saving<Result>(
  database: Database,
  write: () => Promise<Result>,
): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    if (!CONNECTION_LOST.has((error as Error).name)) throw error;
    database.close({ disableAutoOpen: false });
    return write();
  }
}

/** Left to commit by itself, a write waits for the page, and a reload in that moment undoes it. */
export function writeAtOnce(
  database: Database,
  table: Table,
  write: () => Array<Promise<unknown>>,
): Promise<unknown> {
  return database.transaction("rw", table, ({ idbtrans }) => {
    const writes = write();
    idbtrans.commit();
    return Promise.all(writes);
  });
}
