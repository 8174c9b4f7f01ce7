import "./home.css";
import { inOrder } from "@lapdesk/protocol";
import type { ReactNode } from "react";
import { useBridge, useTable } from "../../data/hooks";
import { Empty } from "../../ui/Empty";
import { useBlockersBySession } from "../sessions";
import { CardList } from "./CardList";
import { HomeBar } from "./HomeBar";

export function HomeScreen(): ReactNode {
  const sessions = useTable("sessions");
  const pins = useTable("pins");
  const blockers = useBlockersBySession();
  const hasSynced = useBridge() !== undefined;
  const listed = [...sessions.values()]
    .filter(({ parentId }) => !sessions.has(parentId ?? ""))
    .toSorted((a, b) => b.updatedAt - a.updatedAt);
  const groups = [
    { title: "Needs you", sessions: listed.filter(({ id }) => blockers.has(id)) },
    {
      title: "Pinned",
      sessions: inOrder(pins.values()).flatMap(({ id }) =>
        blockers.has(id) ? [] : (sessions.get(id) ?? []),
      ),
    },
    { title: "Recent", sessions: listed.filter(({ id }) => !blockers.has(id) && !pins.has(id)) },
  ];
  return (
    <main className="screen">
      <HomeBar />
      {hasSynced && listed.length === 0 ? (
        <Empty title="No sessions yet">
          Every Codex session on the Mac shows here. Start one with New session, or in the terminal.
        </Empty>
      ) : (
        <CardList groups={groups} blockers={blockers} />
      )}
    </main>
  );
}
