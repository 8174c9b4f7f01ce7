import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { deferred } from "../../ui/deferred";

const BoardScreen = deferred(async () => (await import("./loaded")).BoardScreen);

/** A screen, and over it the board that the address names. With no draft, a board goes to the Inbox. */
export function WithBoard({
  draftKey,
  children,
}: {
  draftKey: string | null;
  children: ReactNode;
}): ReactNode {
  const [params] = useSearchParams();
  const boardId = params.get("board");
  return (
    <main className="screen">
      <div className="screen" inert={boardId !== null} aria-hidden={boardId !== null}>
        {children}
      </div>
      {boardId && (
        <BoardScreen key={boardId} boardId={boardId} draftKey={params.get("draft") ?? draftKey} />
      )}
    </main>
  );
}
