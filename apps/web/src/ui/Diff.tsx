import "./diff.css";
import { countChangedLines, type FileChange, parseDiff } from "@lapdesk/protocol";
import { memo, type ReactNode } from "react";
import { Button } from "./Button";
import { Exact } from "./Exact";
import { relativeTo } from "./paths";

const MARKS = { added: "+", removed: "−", context: " ", hunk: "" };
const KINDS = { add: "New", delete: "Deleted", update: null };
/** Rows are laid out only when their group nears the screen. */
const ROWS_PER_GROUP = 100;

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="line-counts">
      <ins>+{added}</ins> <del>−{removed}</del>
    </span>
  );
}

export const Diff = memo(function Diff({
  change,
  folder,
  onOpen,
}: {
  change: FileChange;
  folder: string | undefined;
  onOpen?(path: string): void;
}): ReactNode {
  const lines = parseDiff(change.diff);
  const groups = Array.from({ length: Math.ceil(lines.length / ROWS_PER_GROUP) }, (_, index) =>
    lines.slice(index * ROWS_PER_GROUP, (index + 1) * ROWS_PER_GROUP),
  );
  const names = [change.path, change.movedTo].flatMap((path) =>
    path ? relativeTo(folder, path) : [],
  );
  return (
    <figure className="diff">
      <figcaption className="row">
        <b>
          <Exact text={names.join(" → ")} />
        </b>
        {KINDS[change.kind] && <span className="tag">{KINDS[change.kind]}</span>}
        <span className="spacer" />
        <LineCounts {...countChangedLines([change])} />
        {onOpen && (
          <Button look="plain" onClick={() => onOpen(change.movedTo ?? change.path)}>
            Open
          </Button>
        )}
      </figcaption>
      {groups.map((group, groupIndex) => (
        <div key={groupIndex} className={groupIndex > 0 ? "diff-later" : undefined}>
          {group.map(({ kind, number, text }, index) => (
            <div key={index} className="diff-line" data-kind={kind}>
              <span>{number}</span>
              <span>{MARKS[kind]}</span>
              <span>
                <Exact text={text.replace(/\r$/, "")} />
              </span>
            </div>
          ))}
        </div>
      ))}
    </figure>
  );
});
