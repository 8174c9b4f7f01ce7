import type { Client } from "../../data/client";
import { goTo } from "../../ui/navigation";

export function openBoard(boardId: string): void {
  goTo(`${location.pathname}?board=${boardId}`);
}

/** Goes back to a sketch that was left unattached, or starts a new one. */
export async function openBoardFor({ drafts }: Client, draftKey: string): Promise<void> {
  const boardId = drafts.get(draftKey).boardId ?? crypto.randomUUID();
  openBoard(boardId);
  await drafts.update(draftKey, { boardId });
}
