import type { SessionId } from "@lapdesk/protocol";
import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { useClient } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { useTask } from "../../ui/useTask";

export function StopButton({ sessionId }: { sessionId: SessionId }): ReactNode {
  const { commands, notices } = useClient();
  const task = useTask();
  return (
    <Button
      icon={Square}
      disabled={task.isRunning}
      data-steady
      onClick={() =>
        task.run(() => commands.act("session.stop", { sessionId }).catch(notices.report))
      }
    >
      {task.isRunning ? "Stopping" : "Stop"}
    </Button>
  );
}
