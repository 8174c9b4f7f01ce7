import { inOrder } from "@lapdesk/protocol";
import type { Dispatcher } from "../../dispatch/dispatcher";
import type { RecordStore } from "../../store/record-store";
import { LOCAL_OWNER } from "../../transports/control-socket";

/**
 * Sends each session's next queued message when its turn has completed. After a stop or an error
 * the queue waits for the user, whose next messages probably assumed otherwise.
 */
export function drainQueues(records: RecordStore, dispatcher: Dispatcher): void {
  function drain(movedIds: Set<string>): void {
    const queue = inOrder(records.list("queue"));
    if (queue.length === 0) return;
    const busy = new Set(
      [...records.list("outgoing"), ...queue.filter(({ isSending }) => isSending)].map(
        ({ sessionId }) => sessionId,
      ),
    );
    for (const { id: messageId, sessionId, problem } of queue) {
      if (busy.has(sessionId)) continue;
      busy.add(sessionId);
      const session = records.get("sessions", sessionId);
      if (
        session?.status !== "completed" ||
        records.get("agents", session.agentId)?.state !== "ready"
      )
        continue;
      // What failed is tried again only once something has changed.
      if (problem && !movedIds.has(sessionId) && !movedIds.has(session.agentId)) continue;
      void dispatcher.dispatch({
        caller: LOCAL_OWNER,
        surface: "cli",
        name: "queue.send",
        input: { messageId },
      });
    }
  }

  records.on("commit", ({ changes }) => drain(new Set(changes.map(([, id]) => id))));
}
