import type { Client } from "../data/client";
import { sweepBlobs } from "../data/sweep";

const SWEEP_DELAY_MS = 5000;

/** Edits of a diagram that were made offline reach the Mac without the board being opened again. */
async function pushDiagrams(client: Client): Promise<void> {
  const { database, replica } = client;
  const boards = await database.boards.bulkGet([...replica.view.getState().diagrams.keys()]);
  for (const board of boards)
    if (board) await (await import("../features/boards/loaded")).pushDiagram(client, board.id);
}

export function startChores(client: Client): void {
  setTimeout(() => void sweepBlobs(client.database), SWEEP_DELAY_MS);
  client.connection.state.subscribe(({ reach }, before) => {
    if (reach === "live" && before.reach !== "live") void pushDiagrams(client);
  });
}
