import { type BoardElement, type Edit, Exporter, type Paper } from "@lapdesk/ink";
import type { Client } from "../../data/client";
import type { Board, Database } from "../../data/database";
import { saving, writeAtOnce } from "../../data/saving";

function elementsOf(
  { elements }: Database,
  boardId: string,
  prefix = "",
): ReturnType<Database["elements"]["toCollection"]> {
  return elements.where("[boardId+id]").between([boardId, prefix], [boardId, `${prefix}\uFFFF`]);
}

export function loadElements(
  database: Database,
  boardId: string,
  prefix?: string,
): Promise<BoardElement[]> {
  return elementsOf(database, boardId, prefix).toArray();
}

export function newBoard(id: string, draftKey: string | null): Board {
  return { id, draftKey, updatedAt: 0, paper: "light", thumbnail: null, diagram: null };
}

/** Writes only what changed, so saving a stroke costs the same on any board. */
export function saveEdit(
  database: Database,
  board: Board,
  { removed, added }: Edit,
  fields: Partial<Board> = {},
): Promise<unknown> {
  const { boards, elements } = database;
  const saveElements = (): Promise<unknown> =>
    writeAtOnce(database, elements, () => [
      elements.bulkDelete(removed.map(({ id }) => [board.id, id])),
      elements.bulkPut(added.map((element) => ({ ...element, boardId: board.id }))),
    ]);
  const saveBoard = (): Promise<unknown> =>
    database.transaction("rw", boards, async () =>
      boards.put({
        ...((await boards.get(board.id)) ?? board),
        updatedAt: Date.now(),
        thumbnail: null,
        ...fields,
      }),
    );
  return saving(database, () => Promise.all([saveElements(), saveBoard()]));
}

interface Unsaved {
  board: Board;
  /** The latest of each element that is not known to be stored, and whether it was removed. */
  changes: Map<string, { element: BoardElement; isRemoved: boolean }>;
}

/** Saves an open board's edit, together with any earlier one whose write failed. */
export function saveLiveEdit(
  client: Client,
  board: Board,
  { removed, added }: Edit,
  fields?: Partial<Board>,
): Promise<void> {
  const unsaved = (client.memory.get(`unsaved ${board.id}`) as Unsaved | undefined) ?? {
    board,
    changes: new Map(),
  };
  client.memory.set(`unsaved ${board.id}`, unsaved);
  for (const element of removed) unsaved.changes.set(element.id, { element, isRemoved: true });
  for (const element of added) unsaved.changes.set(element.id, { element, isRemoved: false });
  return saveUnsaved(client, board.id, fields);
}

export async function saveUnsaved(
  { memory, database }: Client,
  boardId: string,
  fields?: Partial<Board>,
): Promise<void> {
  const unsaved = memory.get(`unsaved ${boardId}`) as Unsaved | undefined;
  if (!unsaved || (unsaved.changes.size === 0 && !fields)) return;
  const written = [...unsaved.changes.values()];
  const those = (wanted: boolean): BoardElement[] =>
    written.filter(({ isRemoved }) => isRemoved === wanted).map(({ element }) => element);
  await saveEdit(database, unsaved.board, { removed: those(true), added: those(false) }, fields);
  for (const change of written)
    if (unsaved.changes.get(change.element.id) === change)
      unsaved.changes.delete(change.element.id);
}

export async function createBoard(
  database: Database,
  draftKey: string | null,
  added: BoardElement[],
  fields: Partial<Board> = {},
): Promise<string> {
  const board = newBoard(crypto.randomUUID(), draftKey);
  await saveEdit(database, board, { removed: [], added }, fields);
  return board.id;
}

export async function copyBoard(
  database: Database,
  boardId: string,
  draftKey: string | null,
): Promise<string> {
  const { paper = "light", thumbnail = null } = (await database.boards.get(boardId)) ?? {};
  return createBoard(database, draftKey, await loadElements(database, boardId), {
    paper,
    thumbnail,
  });
}

export function deleteBoards(database: Database, boardIds: string[]): Promise<unknown> {
  return database.transaction("rw", [database.boards, database.elements], () =>
    Promise.all([
      database.boards.bulkDelete(boardIds),
      ...boardIds.map((id) => elementsOf(database, id).delete()),
    ]),
  );
}

/** A board's content with the means to export it, whether or not it is open. */
export interface Exportable {
  exporter: Exporter;
  elements: BoardElement[];
  paper: Paper;
}

export async function exportClosed<Result>(
  { database, blobs }: Client,
  boardId: string,
  work: (board: Exportable) => Promise<Result>,
): Promise<Result | null> {
  const [board, elements] = await Promise.all([
    database.boards.get(boardId),
    loadElements(database, boardId),
  ]);
  if (!board || elements.length === 0) return null;
  return Exporter.of(elements, blobs.read, (exporter) =>
    work({ exporter, elements, paper: board.paper }),
  );
}
