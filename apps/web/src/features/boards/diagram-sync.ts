import {
  type BoardElement,
  DIAGRAM_PREFIX,
  diagramToElements,
  type Editor,
  elementsToDiagram,
} from "@lapdesk/ink";
import { type Diagram, hasCode } from "@lapdesk/protocol";
import type { Client } from "../../data/client";
import type { Board } from "../../data/database";
import { screenOfDraft } from "../../data/drafts";
import { openBoard } from "./address";
import { loadElements, saveEdit } from "./storage";

function toText(elements: BoardElement[]): string {
  return JSON.stringify(elementsToDiagram(elements));
}

export function matches(elements: BoardElement[], diagram: Diagram | null): boolean {
  return toText(elements) === toText(diagram ? diagramToElements(diagram) : []);
}

/** Sends a board's edits to its diagram. If the Mac's has moved on, they wait for the user's choice. */
export function pushDiagram(
  { database, commands, replica, notices }: Client,
  boardId: string,
): Promise<void> {
  return navigator.locks.request(`diagram ${boardId}`, async () => {
    const [board, elements] = await Promise.all([
      database.boards.get(boardId),
      loadElements(database, boardId, DIAGRAM_PREFIX),
    ]);
    const base = board?.diagram;
    const theirs = replica.view.getState().diagrams.get(boardId);
    if (!base || !theirs || matches(elements, base) || matches(elements, theirs)) return;
    if (theirs.revision !== base.revision) {
      // An open board asks for itself.
      if (new URLSearchParams(location.search).get("board") === boardId) return;
      const action = {
        label: "Open",
        run: () => openBoard(boardId, undefined, screenOfDraft(base.sessionId)),
      };
      notices.show({
        tone: "info",
        text: `Your edits of “${base.title}” have not reached the agent, which changed it too.`,
        stays: true,
        action,
      });
      return;
    }
    const { sessionId, diagramId, title, revision: baseRevision } = base;
    const content = elementsToDiagram(elements);
    try {
      const { revision } = await commands.act("diagram.publish", {
        sessionId,
        diagramId,
        title,
        baseRevision,
        ...content,
      });
      await database.boards.update(boardId, { diagram: { ...base, ...content, revision } });
    } catch (error) {
      if (!hasCode(error, "stale", "unreachable")) throw error;
    }
  });
}

/**
 * Brings an open board up to the Mac's revision. Returns false when both have changed and `choice`
 * does not say whose stands.
 */
export function pullDiagram(
  { database }: Client,
  board: Board,
  editor: Editor,
  theirs: Diagram,
  choice?: "mine" | "theirs",
): Promise<boolean> {
  return navigator.locks.request(`diagram ${board.id}`, async () => {
    const base = (await database.boards.get(board.id))?.diagram ?? null;
    if (base && base.revision === theirs.revision) return true;
    // Nothing is awaited from here to the swap, so no edit can come between.
    const mine = editor.elements;
    if (choice !== "mine" && !matches(mine, theirs)) {
      if (!choice && !matches(mine, base)) return false;
      editor.replaceDiagram(diagramToElements(theirs));
      if (!base) editor.fit();
    }
    await saveEdit(database, board, { removed: [], added: [] }, { diagram: theirs });
    return true;
  });
}
