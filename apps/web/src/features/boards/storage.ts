import type { BoardElement, Edit } from "@lapdesk/ink";
import type { Database } from "../../data/database";

export function loadElements({ elements }: Database, boardId: string): Promise<BoardElement[]> {
  return elements.where("[boardId+id]").between([boardId, ""], [boardId, "\uFFFF"]).toArray();
}

/** Writes only what changed, so saving a stroke costs the same on any board. */
export function saveEdit(
  database: Database,
  boardId: string,
  draftKey: string,
  { removed, added }: Edit,
): Promise<unknown> {
  const { boards, elements } = database;
  return database.transaction("rw", [boards, elements], () =>
    Promise.all([
      elements.bulkDelete(removed.map(({ id }) => [boardId, id])),
      elements.bulkPut(added.map((element) => ({ ...element, boardId }))),
      boards.put({ id: boardId, draftKey, updatedAt: Date.now() }),
    ]),
  );
}
