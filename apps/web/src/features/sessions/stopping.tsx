import type { Session, SessionId } from "@lapdesk/protocol";
import { CircleStop, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { useClient, useReach } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/Problem";
import { useLoaded } from "../../ui/useLoaded";
import { type Task, useTask } from "../../ui/useTask";

/** The Mac answers sooner than this. Past it, the connection is at fault. */
const STOP_LIMIT_MS = 4800;

export interface Stopping extends Task {
  stop(): void;
}

export function useStopping(sessionId: SessionId): Stopping {
  const { commands } = useClient();
  const task = useTask();
  function stop(): void {
    const limit = new Promise((_resolve, reject) =>
      setTimeout(
        () => reject(new Error("The Mac has not answered, so the session may still be running.")),
        STOP_LIMIT_MS,
      ),
    );
    task.run(() => Promise.race([commands.act("session.stop", { sessionId }), limit]));
  }
  return { ...task, stop };
}

export function StopButton({ stopping }: { stopping: Stopping }): ReactNode {
  return (
    <Button
      icon={CircleStop}
      className={stopping.isRunning ? "" : "icon-when-narrow"}
      disabled={stopping.isRunning}
      data-steady
      onClick={stopping.stop}
    >
      <span>{stopping.isRunning ? "Stopping" : "Stop"}</span>
    </Button>
  );
}

/** Stopping a turn leaves its commands running. This offers to end them. */
export function LeftRunning({
  session: { id: sessionId, updatedAt },
}: {
  session: Session;
}): ReactNode {
  const { commands } = useClient();
  const task = useTask();
  const key = useReach() === "live" && !task.isRunning ? String(updatedAt) : null;
  const running =
    useLoaded(key, () => commands.query("session.listCommands", { sessionId })).value?.commands ??
    [];
  if (running.length === 0) return null;
  return (
    <div className="left-running row">
      <SquareTerminal />
      <p className="bar-title one-line">
        Still running: <code>{running.join(", ").slice(0, 200)}</code>
      </p>
      <Problem text={task.problem} />
      <Button
        look="danger"
        disabled={task.isRunning}
        onClick={() => task.run(() => commands.act("session.endCommands", { sessionId }))}
      >
        {running.length > 1 ? "End them" : "End it"}
      </Button>
    </div>
  );
}
