import { readDocument } from "@lapdesk/ink";
import type { Drawing, SessionId } from "@lapdesk/protocol";
import type { Client } from "../../data/client";
import { createBoard, type Exportable } from "./storage";

/** Stores a board on the Mac, without anything that its redactions cover. */
export async function keepBoard(
  { blobs, commands }: Client,
  { exporter, paper }: Exportable,
  name: string,
  sessionId: SessionId | null,
): Promise<void> {
  await commands.requireLive();
  const [packed, picture] = await Promise.all([exporter.pack(), exporter.thumbnail(paper)]);
  for (const photo of packed.burnt.values()) await blobs.save(photo);
  const [document, thumbnail] = await Promise.all([
    blobs.save(packed.document),
    blobs.save(picture),
  ]);
  await blobs.upload(document, "file");
  for (const hash of [thumbnail, ...packed.photos]) await blobs.upload(hash, "image");
  await commands.act("drawing.keep", {
    name,
    sessionId,
    paper,
    document,
    thumbnail,
    photos: packed.photos,
  });
}

/** Makes a new board from a saved drawing, which itself never changes. */
export async function openDrawing(
  { blobs, database }: Client,
  drawing: Drawing,
  draftKey: string | null,
): Promise<string> {
  const elements = await readDocument(await blobs.read(drawing.document));
  for (const hash of [drawing.thumbnail, ...drawing.photos]) await blobs.own(hash);
  return createBoard(database, draftKey, elements, {
    paper: drawing.paper,
    thumbnail: drawing.thumbnail,
  });
}
