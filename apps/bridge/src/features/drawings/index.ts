import { randomUUID } from "node:crypto";
import { LapdeskError } from "@lapdesk/protocol";
import type { HandlersOf } from "../../dispatch/handlers";
import type { BlobStore } from "../../store/blob-store";
import type { RecordStore } from "../../store/record-store";

export function drawingHandlers(records: RecordStore, blobs: BlobStore): HandlersOf<"drawing"> {
  return {
    "drawing.keep"(content) {
      for (const hash of [content.document, content.thumbnail, ...content.photos])
        blobs.pathOf(hash);
      const sessionTitle = records.get("sessions", content.sessionId ?? "")?.title ?? null;
      records.put("drawings", { ...content, id: randomUUID(), sessionTitle, keptAt: Date.now() });
      return {};
    },
    "drawing.remove"({ drawingId }) {
      if (!records.get("drawings", drawingId))
        throw new LapdeskError("not_found", "That drawing is not on the Mac.");
      records.remove("drawings", drawingId);
      return {};
    },
  };
}
