import { ArrowDownUp } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { type CacheSnapshot, VList, type VListHandle } from "virtua";
import { useClient, usePreferences } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { deferred } from "../../ui/deferred";
import { GroupHeading, useCardDragging } from "../layout";
import type { Listed } from "./listing";
import type { Row } from "./rows";
import { SessionCard } from "./SessionCard";

/** A guess, which keeps the first render to one screenful. Rows are then measured. */
const ROW_PIXELS = 165;

const BlockerCard = deferred(async () => (await import("../blockers")).BlockerCard);

interface Position {
  offset: number;
  cache: CacheSnapshot;
}

function Cards({
  cards,
  columns,
  isAnswerable = false,
  isMovable,
}: {
  cards: Listed[];
  columns: number;
  isAnswerable?: boolean;
  isMovable: boolean;
}): ReactNode {
  return (
    <div className="cards" style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}>
      {cards.map(({ blockers, ...entry }) => (
        <SessionCard
          key={entry.session.id}
          {...entry}
          blockers={isAnswerable ? blockers : undefined}
          isMovable={isMovable}
        />
      ))}
    </div>
  );
}

function SortButton(): ReactNode {
  const { connection } = useClient();
  const isByProject = usePreferences().sort === "project";
  return (
    <Button
      look="plain"
      icon={ArrowDownUp}
      onClick={() =>
        void connection.mutate("settings.change", { sort: isByProject ? "recency" : "project" })
      }
    >
      {isByProject ? "Sort by recency" : "Sort by project"}
    </Button>
  );
}

const VACANT = (
  <p className="vacant soft">Hold a pinned card and drag it here, or use the card's menu.</p>
);

function RowContent({ row }: { row: Row }): ReactNode {
  switch (row.type) {
    case "title":
      return (
        <div className="group-heading row">
          <h2 className="one-line">{row.title}</h2>
          <span className="spacer" />
          {row.isSortable && <SortButton />}
        </div>
      );
    case "section":
      return <GroupHeading group={row.group} />;
    case "cards":
      return (
        <Cards
          cards={row.cards}
          columns={row.columns}
          isAnswerable={row.isAnswerable}
          isMovable={row.groupId !== undefined}
        />
      );
    case "case":
      return (
        <section className="case" aria-label={row.group.name} data-colour={row.group.colour}>
          <GroupHeading group={row.group} />
          {row.cards.length > 0 ? (
            <Cards cards={row.cards} columns={row.columns} isMovable />
          ) : (
            VACANT
          )}
        </section>
      );
    case "stray":
      return (
        <div className="cards">
          <BlockerCard blocker={row.blocker} />
        </div>
      );
    case "vacant":
      return VACANT;
  }
}

/** Only the rows on screen exist. Each view, named by `view`, comes back where it was left. */
export function HomeList({ rows, view }: { rows: Row[]; view: string }): ReactNode {
  const { memory } = useClient();
  const area = useRef<HTMLDivElement>(null);
  const list = useRef<VListHandle>(null);
  const [left] = useState(() => memory.get(`home ${view}`) as Position | undefined);
  useCardDragging(area);
  useLayoutEffect(() => {
    const handle = list.current as VListHandle;
    if (left) handle.scrollTo(left.offset);
    return () =>
      void memory.set(`home ${view}`, { offset: handle.scrollOffset, cache: handle.cache });
  }, [memory, view, left]);

  return (
    <div ref={area} className="home-list">
      <VList
        ref={list}
        data={rows}
        cache={left?.cache}
        itemSize={ROW_PIXELS}
        bufferSize={ROW_PIXELS}
      >
        {(row) => (
          <div key={row.key} className="home-row" data-group={row.groupId}>
            <RowContent row={row} />
          </div>
        )}
      </VList>
    </div>
  );
}
