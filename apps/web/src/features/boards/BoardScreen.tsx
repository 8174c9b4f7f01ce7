import "./board.css";
import { Editor, type EditorState } from "@lapdesk/ink";
import { ChevronLeft, Eraser, Pen, Redo2, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useClient } from "../../data/hooks";
import { Button, IconButton } from "../../ui/Button";
import { goBack } from "../../ui/navigation";
import { useTask } from "../../ui/useTask";
import { loadElements, saveEdit } from "./storage";

export function BoardScreen({
  boardId,
  draftKey,
}: {
  boardId: string;
  draftKey: string;
}): ReactNode {
  const { database, blobs, drafts, notices } = useClient();
  const surface = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor | null>(null);
  const [state, setState] = useState<EditorState | null>(null);
  const task = useTask();

  useEffect(() => {
    const opening = loadElements(database, boardId).then(
      (elements) =>
        surface.current &&
        new Editor(surface.current, {
          elements,
          settings: { tool: "pen", colour: "black", width: 3, paper: "light", hasPencil: false },
          onEdit: (edit) => void saveEdit(database, boardId, draftKey, edit),
          onState: setState,
        }),
    );
    void opening.then(setEditor);
    return () => void opening.then((opened) => opened?.close());
  }, [database, boardId, draftKey]);

  async function attach(from: Editor): Promise<void> {
    const attachment = {
      id: boardId,
      boardId,
      images: [await blobs.save(await from.exportPicture())],
    };
    const { attachments } = drafts.get(draftKey);
    const place = attachments.findIndex(({ id }) => id === boardId);
    await drafts.update(draftKey, {
      attachments:
        place === -1 ? [...attachments, attachment] : attachments.with(place, attachment),
      boardId: undefined,
    });
    goBack(location.pathname);
  }

  return (
    <div className="board">
      <div
        ref={surface}
        className="board-surface"
        role={editor ? "application" : undefined}
        aria-label={editor ? "Board" : undefined}
      />
      {editor && state && (
        <div className="palette floating" role="toolbar" aria-label="Tools">
          <IconButton label="Back" icon={ChevronLeft} onClick={() => goBack(location.pathname)} />
          <IconButton
            label="Pen"
            icon={Pen}
            aria-pressed={state.tool === "pen"}
            onClick={() => editor.set({ tool: "pen" })}
          />
          <IconButton
            label="Eraser"
            icon={Eraser}
            aria-pressed={state.tool === "eraser"}
            onClick={() => editor.set({ tool: "eraser" })}
          />
          <IconButton
            label="Undo"
            icon={Undo2}
            disabled={!state.canUndo}
            onClick={() => editor.undo()}
          />
          <IconButton
            label="Redo"
            icon={Redo2}
            disabled={!state.canRedo}
            onClick={() => editor.redo()}
          />
          <Button
            look="primary"
            disabled={state.isEmpty || task.isRunning}
            onClick={() => task.run(() => attach(editor).catch(notices.report))}
          >
            Attach
          </Button>
        </div>
      )}
    </div>
  );
}
