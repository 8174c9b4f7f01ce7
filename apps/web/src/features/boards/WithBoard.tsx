import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { deferred } from "../../ui/deferred";

const BoardScreen = deferred(async () => (await import("./BoardScreen")).BoardScreen);

/** A screen with a draft, and over it the board that the address names. */
export function WithBoard({
  draftKey,
  children,
}: {
  draftKey: string;
  children: ReactNode;
}): ReactNode {
  const boardId = useSearchParams()[0].get("board");
  return (
    <main className="screen">
      <div className="screen" inert={boardId !== null} aria-hidden={boardId !== null}>
        {children}
      </div>
      {boardId && <BoardScreen key={boardId} boardId={boardId} draftKey={draftKey} />}
    </main>
  );
}
