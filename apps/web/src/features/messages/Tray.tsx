import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Attachment, Draft } from "../../data/database";
import { useClient } from "../../data/hooks";
import { BlobImage } from "../../ui/BlobImage";
import { IconButton } from "../../ui/Button";
import { openBoard } from "../boards";

export function Tray({ draft: { key, attachments } }: { draft: Draft }): ReactNode {
  const { drafts, notices } = useClient();

  function remove(attachment: Attachment): void {
    void drafts.update(key, { attachments: attachments.filter((other) => other !== attachment) });
    notices.show({
      tone: "info",
      text: "Attachment removed.",
      action: { label: "Undo", run: () => void drafts.append(key, { attachments: [attachment] }) },
    });
  }

  if (attachments.length === 0) return null;
  return (
    <ul className="tray" aria-label="Attachments">
      {attachments.map((attachment, index) => (
        <li key={attachment.id}>
          <button
            type="button"
            className="thumbnail"
            aria-label={`Edit attachment ${index + 1}`}
            disabled={!attachment.boardId}
            onClick={() => attachment.boardId && openBoard(attachment.boardId)}
          >
            <BlobImage hash={attachment.images[0] ?? null} alt="" />
          </button>
          <IconButton
            label={`Remove attachment ${index + 1}`}
            icon={X}
            onClick={() => remove(attachment)}
          />
        </li>
      ))}
    </ul>
  );
}
