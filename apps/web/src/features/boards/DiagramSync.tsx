import type { Editor } from "@lapdesk/ink";
import type { Diagram } from "@lapdesk/protocol";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Board } from "../../data/database";
import { useClient, useReach } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { pullDiagram, pushDiagram } from "./diagram-sync";

const PUSH_DELAY_MS = 300;

/** Keeps an open board and its diagram in step, and asks when both have changed. */
export function DiagramSync({
  board,
  editor,
  diagram,
  editCount,
}: {
  board: Board;
  editor: Editor;
  diagram: Diagram;
  editCount: number;
}): ReactNode {
  const client = useClient();
  const isLive = useReach() === "live";
  const [hasConflict, setHasConflict] = useState(false);
  const settle = useCallback(
    (choice?: "mine" | "theirs") =>
      pullDiagram(client, board, editor, diagram, choice).then((isSettled) =>
        setHasConflict(!isSettled),
      ),
    [client, board, editor, diagram],
  );
  useEffect(() => void settle(), [settle]);
  useEffect(() => {
    // Not cancelled on leaving, so that the last edit goes too.
    if (isLive && !hasConflict) setTimeout(() => void pushDiagram(client, board.id), PUSH_DELAY_MS);
  }, [client, board, isLive, hasConflict, editCount]);

  return (
    hasConflict && (
      <div className="board-note floating" role="alert">
        <p>
          This diagram changed on the Mac, and you have edits that it lacks. Your ink stays either
          way.
        </p>
        <Button onClick={() => void settle("theirs")}>Take the Mac's</Button>
        <Button look="primary" onClick={() => void settle("mine")}>
          Keep mine
        </Button>
      </div>
    )
  );
}
