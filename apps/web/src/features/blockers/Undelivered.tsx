import type { Blocker, RequestOf } from "@lapdesk/protocol";
import type { ReactNode } from "react";
import { useClient } from "../../data/hooks";
import { Button } from "../../ui/Button";

export function Undelivered({
  blocker,
  request,
}: {
  blocker: Blocker;
  request: RequestOf<"undelivered">;
}): ReactNode {
  const { answers, drafts, commands } = useClient();
  const { text, images, isCertain } = request;
  const dismiss = (): Promise<void> => answers.submit(blocker, { type: "decline", note: "" });

  async function returnToDraft(): Promise<void> {
    await commands.requireLive();
    const attachments = images.map((hash) => ({
      id: crypto.randomUUID(),
      images: [hash],
      boardId: null,
    }));
    // Into the draft first, so that nothing is lost between the two. A second tap finds it there.
    const isThere = drafts.get(blocker.sessionId).returnedFrom === blocker.id;
    if (!isThere)
      await Promise.all([
        drafts.append(blocker.sessionId, { text, attachments }),
        drafts.update(blocker.sessionId, { returnedFrom: blocker.id }),
      ]);
    await dismiss();
  }

  return (
    <>
      <p className="soft">
        {isCertain
          ? "The turn ended before the agent read this. It was not sent again."
          : "The transcript can't be read, so it is unknown whether the agent got this."}
      </p>
      <p className="blocker-quote">
        {text}
        {images.length > 0 && ` (images: ${images.length})`}
      </p>
      <div className="blocker-actions" data-steady>
        <Button look="danger" onClick={() => void dismiss()}>
          Discard
        </Button>
        <span className="spacer" />
        <Button look="primary" onClick={() => void returnToDraft()}>
          Put back in the draft
        </Button>
      </div>
    </>
  );
}
