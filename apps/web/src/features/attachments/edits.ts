import { createAttachment, requireRoom } from "../../data/attachments";
import type { Client } from "../../data/client";
import type { Attachment } from "../../data/database";
import { screenOfDraft } from "../../data/drafts";
import { loadBoards, openBoard } from "../boards";
import type { Imported } from "../photos";

function toAttachment({ type, name, hash }: Pick<Imported, "type" | "name" | "hash">): Attachment {
  return createAttachment(type === "image" ? { images: [hash] } : { file: { hash, name } });
}

/** All of them or none, so that a refusal leaves the draft as it was. */
export async function attachFiles(client: Client, draftKey: string, files: File[]): Promise<void> {
  const { importFiles } = await import("../photos");
  const attachments = (await importFiles(client, files)).map(toAttachment);
  requireRoom([...client.drafts.get(draftKey).attachments, ...attachments]);
  await client.drafts.append(draftKey, { attachments });
}

export function changeAttachment(
  { drafts }: Client,
  draftKey: string,
  id: string,
  fields: Partial<Attachment>,
): Promise<void> {
  return drafts.update(draftKey, {
    attachments: drafts
      .get(draftKey)
      .attachments.map((each) => (each.id === id ? { ...each, ...fields } : each)),
  });
}

export function removeAttachment(
  { drafts, notices }: Client,
  draftKey: string,
  attachment: Attachment,
): void {
  void drafts.update(draftKey, {
    attachments: drafts.get(draftKey).attachments.filter(({ id }) => id !== attachment.id),
  });
  // Its board may be edited before the Undo.
  const undo = (): void =>
    void drafts.append(draftKey, {
      attachments: [{ ...attachment, isStale: attachment.boardId !== null }],
    });
  notices.show({ tone: "info", text: "Attachment removed.", action: { label: "Undo", run: undo } });
}

/** Opens an attachment's board, first making one if it is a plain image. */
export async function editAttachment(
  client: Client,
  draftKey: string,
  { id, boardId: known, images }: Attachment,
): Promise<void> {
  const hasBoard = known !== null && (await client.database.boards.get(known)) !== undefined;
  const boardId = hasBoard
    ? known
    : await (await loadBoards()).markUp(client, draftKey, images[0] as string);
  await changeAttachment(client, draftKey, id, { boardId });
  openBoard(boardId, draftKey, screenOfDraft(draftKey));
}
