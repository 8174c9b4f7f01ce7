import type { ReactNode } from "react";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/Problem";
import { Sheet } from "../../ui/Sheet";
import { useAge } from "../../ui/time";
import { useTask } from "../../ui/useTask";

export interface ShelfProps {
  /** The draft that the Inbox was opened from. */
  draftKey: string | null;
  matches(...texts: Array<string | null | undefined>): boolean;
}

interface TileProps {
  name: string;
  detail: string;
  time: number;
  preview: ReactNode;
  onOpen(): void;
  /** A control in the corner. */
  children: ReactNode;
}

export function Tile({ name, detail, time, preview, onOpen, children }: TileProps): ReactNode {
  return (
    <li className="tile" aria-label={name}>
      <button type="button" className="thumbnail" aria-label={`Open ${name}`} onClick={onOpen}>
        {preview}
      </button>
      <div className="row">
        <p className="bar-title">
          <b className="one-line">{name}</b>
          <span className="soft one-line">
            {[detail, useAge(time)].filter(Boolean).join(" · ")}
          </span>
        </p>
        {children}
      </div>
    </li>
  );
}

export function ConfirmSheet({
  title,
  run,
  onClose,
}: {
  title: string;
  run(): Promise<unknown>;
  onClose(): void;
}): ReactNode {
  const task = useTask();
  return (
    <Sheet title={title} onClose={onClose}>
      <p>This can't be undone.</p>
      <Problem text={task.problem} />
      <Button
        look="danger"
        disabled={task.isRunning}
        onClick={() => task.run(() => run().then(onClose))}
      >
        Delete for good
      </Button>
    </Sheet>
  );
}
