import type { Database } from "./database";

/** Covers an Undo that is still on offer, and work under way in another window. */
const GRACE_MS = 60 * 60_000;

/** Deletes the blobs that nothing on the device refers to. */
export async function sweepBlobs(database: Database): Promise<void> {
  const { blobs, drafts, captures, boards, elements, records, transcripts } = database;
  const old = await blobs
    .where("savedAt")
    .below(Date.now() - GRACE_MS)
    .primaryKeys();
  if (old.length === 0) return;
  await database.transaction(
    "rw",
    [blobs, drafts, captures, boards, elements, records, transcripts],
    async () => {
      const used = new Set(await elements.orderBy("hash").keys());
      for (const table of [drafts, captures, boards, records, transcripts]) {
        await table.each((row: object) =>
          JSON.stringify(row)
            .match(/[0-9a-f]{64}/g)
            ?.forEach((hash) => used.add(hash)),
        );
      }
      await blobs.bulkDelete(old.filter((hash) => !used.has(hash)));
    },
  );
}
