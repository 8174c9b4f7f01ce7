import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NEW_SESSION } from "../../data/drafts";
import { useTable } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { Sheet } from "../../ui/Sheet";
import { describePlace } from "../sessions";

const MAX_SHOWN = 30;

export function SessionPicker({
  onPick,
  onClose,
}: {
  onPick(draftKey: string): void;
  onClose(): void;
}): ReactNode {
  const [query, setQuery] = useState("");
  const sessions = [...useTable("sessions").values()]
    .filter(
      ({ parentId, title }) =>
        !parentId && title.toLowerCase().includes(query.trim().toLowerCase()),
    )
    .toSorted((a, b) => b.updatedAt - a.updatedAt);
  return (
    <Sheet title="Use in session" onClose={onClose}>
      <input
        className="field"
        type="search"
        aria-label="Search sessions"
        placeholder="Search"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <Button icon={Plus} onClick={() => onPick(NEW_SESSION)}>
        A new session
      </Button>
      {sessions.slice(0, MAX_SHOWN).map((session) => (
        <button
          key={session.id}
          type="button"
          className="choice"
          onClick={() => onPick(session.id)}
        >
          <span className="one-line">
            {session.title}
            <small className="soft">{describePlace(session)}</small>
          </span>
        </button>
      ))}
    </Sheet>
  );
}
