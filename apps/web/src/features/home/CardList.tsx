import type { Blocker, Session, SessionId } from "@lapdesk/protocol";
import { type ReactNode, useSyncExternalStore } from "react";
import { VList } from "virtua";
import { standingOf } from "../sessions";
import { SessionCard } from "./SessionCard";

/** A guess, which lets the first screenful render in one pass. Rows are then measured. */
const ROW_PIXELS = 165;

type Row = { key: string; title: string } | { key: string; sessions: Session[] };

function subscribeToResize(onResize: () => void): () => void {
  addEventListener("resize", onResize);
  return () => removeEventListener("resize", onResize);
}

export function CardList({
  groups,
  blockers,
}: {
  groups: Array<{ title: string; sessions: Session[] }>;
  blockers: ReadonlyMap<SessionId, Blocker[]>;
}): ReactNode {
  const columns = useSyncExternalStore(subscribeToResize, () =>
    Math.max(1, Math.min(3, Math.floor(innerWidth / 340))),
  );
  const rows = groups.flatMap(({ title, sessions }): Row[] => {
    const lines = Array.from({ length: Math.ceil(sessions.length / columns) }, (_, index) => ({
      key: `${title} ${index}`,
      sessions: sessions.slice(index * columns, (index + 1) * columns),
    }));
    return lines.length > 0 ? [{ key: title, title }, ...lines] : [];
  });
  return (
    <VList
      data={rows}
      className="home-list"
      itemSize={ROW_PIXELS}
      bufferSize={ROW_PIXELS}
      ssrCount={Math.min(rows.length, Math.ceil(innerHeight / ROW_PIXELS))}
    >
      {(row) =>
        "title" in row ? (
          <h2 key={row.key} className="home-heading">
            {row.title}
          </h2>
        ) : (
          <div
            key={row.key}
            className="card-row"
            style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
          >
            {row.sessions.map((session) => (
              <SessionCard
                key={session.id}
                session={session}
                standing={standingOf(session, blockers.get(session.id))}
              />
            ))}
          </div>
        )
      }
    </VList>
  );
}
