import {
  applyMutation,
  type Cursor,
  type InputOf,
  LapdeskError,
  type Mutation,
  type MutationName,
  type Patch,
} from "@lapdesk/protocol";
import { createStore, type StoreApi } from "zustand/vanilla";
import type { Database } from "./database";
import { everyPage, pagesOf, readPages } from "./pages";
import { saving } from "./saving";
import { NO_RECORDS, TableEditor, type Tables } from "./tables";

const STORE_DELAY_MS = 150;

/** The device's copy of the synced records: what the Mac confirmed, with unconfirmed edits on top. */
export class Replica {
  readonly view: StoreApi<Tables> = createStore(() => NO_RECORDS);
  cursor: Cursor | null = null;
  private confirmed = NO_RECORDS;
  private pending: Mutation[] = [];
  private acknowledged = 0;
  private unstored: Patch | null = null;
  private storing: Promise<void> = Promise.resolve();

  constructor(private readonly database: Database) {}

  async load(): Promise<void> {
    const { cursor, records, outbox } = this.database;
    const [stored, rows, pending] = await this.database.transaction(
      "r",
      [cursor, records, outbox],
      () => Promise.all([cursor.get("this"), records.toArray(), outbox.toArray()]),
    );
    this.cursor = stored ?? null;
    this.confirmed = readPages(rows);
    this.pending = pending;
    this.acknowledged = 0;
    this.publish();
  }

  /** False when patches were missed before this one. */
  follows({ from, to }: Patch): boolean {
    return from === null || (from === this.cursor?.revision && to.epoch === this.cursor.epoch);
  }

  /** Shows the patch at once, and resolves when it is stored. */
  receive(patch: Patch): Promise<void> {
    const editor = new TableEditor(patch.from === null ? NO_RECORDS : this.confirmed);
    for (const change of patch.changes) editor.apply(change);
    this.confirmed = editor.tables;
    this.cursor = patch.to;
    this.acknowledged = patch.acknowledged;
    this.publish();
    const earlier = this.unstored;
    this.unstored =
      earlier && patch.from !== null
        ? { ...patch, from: earlier.from, changes: [...earlier.changes, ...patch.changes] }
        : patch;
    if (!earlier) this.storing = this.storeSoon();
    return this.storing;
  }

  /** A burst of patches is one write. Any that a crash loses first are simply fetched again. */
  private async storeSoon(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, STORE_DELAY_MS));
    const patch = this.unstored;
    this.unstored = null;
    const tables = this.confirmed;
    if (patch) await saving(this.database, () => this.store(patch, tables));
  }

  /** Drops what waits to be stored. */
  close(): void {
    this.unstored = null;
  }

  /** Shows the edit at once, and resolves when it is in the outbox. */
  async edit<Name extends MutationName>(name: Name, input: InputOf<Name>): Promise<void> {
    const mutation: Mutation = { sequence: Infinity, name, input };
    this.pending.push(mutation);
    this.publish();
    try {
      mutation.sequence = await saving(this.database, () =>
        this.database.outbox.add({ name, input }),
      );
    } catch (error) {
      mutation.sequence = 0;
      this.publish();
      throw error;
    }
  }

  /** Read from storage, since another tab's earlier edits have to go first. */
  readOutbox(limit: number): Promise<Mutation[]> {
    return this.database.outbox.where("sequence").above(this.acknowledged).limit(limit).toArray();
  }

  private publish(): void {
    this.pending = this.pending.filter(({ sequence }) => sequence > this.acknowledged);
    const editor = new TableEditor(this.confirmed);
    for (const { name, input } of this.pending) {
      try {
        applyMutation(editor, name, input);
      } catch (error) {
        // The Mac will refuse it too, and say why.
        if (!(error instanceof LapdeskError)) throw error;
      }
    }
    this.view.setState(editor.tables, true);
  }

  private store({ from, to, changes, acknowledged }: Patch, tables: Tables): Promise<void> {
    const { cursor, records, outbox } = this.database;
    return this.database.transaction("rw", [cursor, records, outbox], async () => {
      // Another tab may be ahead of this one, and a write that failed leaves storage behind it.
      const stored = await cursor.get("this");
      const continues = from !== null && stored?.epoch === to.epoch && stored.revision >= from;
      await outbox.where("sequence").belowOrEqual(acknowledged).delete();
      if (continues && stored.revision >= to.revision) return;
      if (!continues) await records.clear();
      await records.bulkPut(continues ? pagesOf(tables, changes) : everyPage(tables));
      await cursor.put(to, "this");
    });
  }
}
