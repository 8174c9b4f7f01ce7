import { isActive, LapdeskError, type SessionId } from "@lapdesk/protocol";
import type { Handlers } from "../../dispatch/handlers";
import type { RecordStore } from "../../store/record-store";
import type { Agents } from "../agents";

export function sessionHandlers(
  records: RecordStore,
  agents: Agents,
): Pick<Handlers, "session.list" | "session.stop" | "transcript.page"> {
  const isRunning = (id: string): boolean =>
    isActive(records.get("sessions", id)?.status ?? "idle");
  return {
    "session.list": () => ({
      sessions: records.list("sessions").toSorted((a, b) => b.updatedAt - a.updatedAt),
    }),
    "transcript.page": ({ sessionId, ...page }) =>
      agents.ofSession(sessionId).readTranscript(sessionId, page),
    "session.stop": {
      async run({ sessionId }, action) {
        const agent = agents.ofSession(sessionId);
        if (!isRunning(sessionId))
          throw new LapdeskError("already_settled", "Nothing is running in this session.");
        action.begin({ sessionId });
        await agent.stop(sessionId);
        return {};
      },
      async recover({ target }) {
        if (isRunning(target.sessionId as SessionId))
          throw new LapdeskError("not_done", "The session was not stopped.");
        return {};
      },
    },
  };
}
