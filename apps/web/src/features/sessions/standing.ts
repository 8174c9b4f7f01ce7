import {
  type Blocker,
  isApproval,
  type Session,
  type SessionId,
  type SessionStatus,
} from "@lapdesk/protocol";
import { useMemo } from "react";
import { useClient, useTable } from "../../data/hooks";
import { lastName } from "../../ui/paths";

export type Standing = SessionStatus;

/** What waits for a person outranks what the agent says, which may have moved on or be a sub-agent's. */
export function standingOf(session: Session, blockers: Blocker[] | undefined): Standing {
  if (!blockers) return session.status;
  return blockers.some(({ request }) => isApproval(request)) ? "approval" : "waiting";
}

export function describePlace({ folder, branch }: Session): string {
  return [lastName(folder), branch].filter(Boolean).join(" · ");
}

/** Oldest first. A sub-agent's blockers are listed under it and under every session above it. */
export function useBlockersBySession(): ReadonlyMap<SessionId, Blocker[]> {
  const { replica } = useClient();
  const blockers = useTable("blockers");
  return useMemo(() => {
    const { sessions } = replica.view.getState();
    const grouped = new Map<SessionId, Blocker[]>();
    for (const blocker of [...blockers.values()].toSorted((a, b) => a.createdAt - b.createdAt)) {
      for (
        let id: SessionId | null | undefined = blocker.sessionId;
        id;
        id = sessions.get(id)?.parentId
      ) {
        grouped.set(id, [...(grouped.get(id) ?? []), blocker]);
      }
    }
    return grouped;
  }, [blockers, replica]);
}
