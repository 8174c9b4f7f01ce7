import type { Client } from "../../data/client";
import { goTo } from "../../ui/navigation";

/** `draftKey` is where Attach goes, when that is not the draft of the screen underneath. */
export function openBoard(
  boardId: string,
  draftKey?: string,
  path: string = location.pathname,
): void {
  const params = new URLSearchParams(path === location.pathname ? location.search : "");
  params.set("board", boardId);
  if (draftKey) params.set("draft", draftKey);
  goTo(`${path}?${params.toString()}`);
}

/** Goes back to a sketch that was left unattached, or starts a new one. */
export async function openBoardFor(
  { drafts }: Client,
  draftKey: string,
  path?: string,
): Promise<void> {
  const boardId = drafts.get(draftKey).boardId ?? crypto.randomUUID();
  openBoard(boardId, draftKey, path);
  await drafts.update(draftKey, { boardId });
}
