import type { SessionId } from "@lapdesk/protocol";
import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { useTable } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { openBoard } from "../boards";

/** A diagram's board has the diagram's own id. */
export function DiagramList({ sessionId }: { sessionId: SessionId }): ReactNode {
  const diagrams = [...useTable("diagrams").values()].filter(
    (diagram) => diagram.sessionId === sessionId,
  );
  return (
    diagrams.length > 0 && (
      <div className="button-strip" role="group" aria-label="Diagrams">
        {diagrams.map(({ id, title }) => (
          <Button key={id} icon={Workflow} onClick={() => openBoard(id)}>
            {title}
          </Button>
        ))}
      </div>
    )
  );
}
