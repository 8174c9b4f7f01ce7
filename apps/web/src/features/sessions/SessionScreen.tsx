import { isActive, type Session, type SessionId } from "@lapdesk/protocol";
import { Lock } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useClient, useReach, useRecord } from "../../data/hooks";
import { BackButton } from "../../ui/BackButton";
import { DemoTag } from "../../ui/DemoTag";
import { BlockerCard } from "../blockers";
import { WithBoard } from "../boards";
import { PinButton } from "../layout";
import { Composer } from "../messages";
import { TranscriptView } from "../transcript";
import { PlanProgress } from "./PlanProgress";
import { describePlace, standingOf, useBlockersBySession } from "./standing";
import { Status } from "./Status";
import { StopButton } from "./StopButton";

function useMarkRead(session: Session | undefined): void {
  const { connection } = useClient();
  const readUpTo = useRecord("readMarks", session?.id ?? "")?.upTo ?? 0;
  const isLive = useReach() === "live";
  const { id: sessionId, updatedAt: upTo = 0 } =
    session && !isActive(session.status) ? session : {};
  useEffect(() => {
    // A stored transcript may not hold the result yet.
    if (sessionId && isLive && upTo > readUpTo && !document.hidden)
      void connection.mutate("session.markRead", { sessionId, upTo });
  }, [connection, sessionId, upTo, readUpTo, isLive]);
}

function Ownership({ session: { heldBy, startedIn } }: { session: Session }): ReactNode {
  if (heldBy)
    return (
      <p className="soft row">
        <Lock />
        Open in {heldBy}. You can read along; its approvals are answered on the Mac.
      </p>
    );
  return (
    startedIn && (
      <p className="soft">Started in {startedIn}, and keeps the settings it was given there.</p>
    )
  );
}

export function SessionScreen({ sessionId }: { sessionId: SessionId }): ReactNode {
  const { commands } = useClient();
  const session = useRecord("sessions", sessionId);
  const blockers = useBlockersBySession().get(sessionId);
  useMarkRead(session);

  return (
    <WithBoard draftKey={sessionId}>
      <header className="bar session-bar">
        <BackButton />
        <div className="bar-title">
          <h1 className="one-line">{session?.title ?? "Session"}</h1>
          {session && (
            <div className="row">
              <Status standing={standingOf(session, blockers)} since={session.updatedAt} />
              <span className="soft one-line session-place">{describePlace(session)}</span>
            </div>
          )}
        </div>
        <DemoTag />
        {session && <PinButton sessionId={sessionId} />}
      </header>
      <TranscriptView sessionId={sessionId} />
      <div className="dock">
        <div className="dock-scroll stack">
          {session?.plan && <PlanProgress plan={session.plan} />}
          {blockers?.map((blocker) => (
            <BlockerCard key={blocker.id} blocker={blocker} />
          ))}
          {session && <Ownership session={session} />}
        </div>
        <Composer
          draftKey={sessionId}
          deliver={(message, actionId) =>
            commands.act("session.send", { sessionId, message }, actionId)
          }
        >
          {session && isActive(session.status) && <StopButton sessionId={sessionId} />}
        </Composer>
      </div>
    </WithBoard>
  );
}
