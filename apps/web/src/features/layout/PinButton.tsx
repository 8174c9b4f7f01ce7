import type { SessionId } from "@lapdesk/protocol";
import { Pin, PinOff } from "lucide-react";
import type { ReactNode } from "react";
import { useClient, useRecord } from "../../data/hooks";
import { IconButton } from "../../ui/Button";

export function PinButton({ sessionId }: { sessionId: SessionId }): ReactNode {
  const { connection } = useClient();
  const isPinned = useRecord("pins", sessionId) !== undefined;
  return (
    <IconButton
      label={isPinned ? "Unpin" : "Pin"}
      icon={isPinned ? PinOff : Pin}
      onClick={() =>
        void connection.mutate(isPinned ? "layout.unpin" : "layout.pin", { sessionId })
      }
    />
  );
}
