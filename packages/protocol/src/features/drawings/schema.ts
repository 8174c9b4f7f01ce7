import { z } from "zod";
import { BlobHash, Id, Name, Nothing, SessionId } from "../../ids";
import { type CommandSpecs, EVERYWHERE } from "../../spec";

const Content = z.strictObject({
  name: Name,
  /** The session that it was drawn for. */
  sessionId: SessionId.nullable(),
  paper: z.enum(["light", "dark"]),
  document: BlobHash,
  thumbnail: BlobHash,
  photos: z.array(BlobHash),
});

/** A board that is kept on the Mac. */
export const Drawing = Content.extend({
  id: Id,
  sessionTitle: z.string().nullable(),
  keptAt: z.number(),
});
export type Drawing = z.infer<typeof Drawing>;

const keeping = {
  kind: "action",
  capability: "organize",
  surfaces: EVERYWHERE,
  output: Nothing,
} as const;

export const drawingCommands = {
  "drawing.keep": {
    ...keeping,
    description: "Add an uploaded board to Saved Drawings.",
    input: Content,
  },
  "drawing.remove": {
    ...keeping,
    description: "Delete a saved drawing.",
    input: z.strictObject({ drawingId: Id }),
  },
} as const satisfies CommandSpecs;
