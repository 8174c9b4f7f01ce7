import type { AgentRecord, UsageWindow } from "@lapdesk/protocol";
import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { useClient, useRecord, useTable } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/Problem";
import { Sheet } from "../../ui/Sheet";
import { useAge } from "../../ui/time";
import { useTask } from "../../ui/useTask";
import { hasReset, nameWindow, percentLeft } from "./windows";

function Limit({ limit }: { limit: UsageWindow }): ReactNode {
  const name = nameWindow(limit);
  if (hasReset(limit)) return <p>{name}: it has reset since this reading.</p>;
  const time =
    limit.resetsAt &&
    new Date(limit.resetsAt).toLocaleString([], {
      weekday: "short",
      hour: "numeric",
      minute: "2-digit",
    });
  return (
    <div>
      <p className="row">
        {name}
        <span className="spacer" />
        <b>{percentLeft(limit)}% left</b>
      </p>
      <progress aria-label={name} value={percentLeft(limit)} max={100} />
      {time && <p className="soft">Resets {time}</p>}
    </div>
  );
}

function Reading({ agent }: { agent: AgentRecord }): ReactNode {
  const usage = useRecord("usage", agent.id);
  const age = useAge(usage?.readAt ?? 0);
  return (
    <>
      {usage?.windows.map((limit, index) => (
        <Limit key={index} limit={limit} />
      ))}
      <p className="soft">
        {usage?.readAt
          ? `Read from ${agent.name} ${age}.`
          : `No reading yet. ${agent.name} reports usage only when it is signed in with a plan.`}
      </p>
      <Problem text={usage?.problem ? `The last refresh failed. ${usage.problem}` : null} />
    </>
  );
}

export function UsageSheet({ onClose }: { onClose(): void }): ReactNode {
  const { commands } = useClient();
  const agents = [...useTable("agents").values()].filter(({ abilities }) =>
    abilities.includes("refreshUsage"),
  );
  const task = useTask();
  return (
    <Sheet title="Usage" onClose={onClose}>
      {agents.map((agent) => (
        <Reading key={agent.id} agent={agent} />
      ))}
      <Problem text={task.problem} />
      <Button
        icon={RefreshCw}
        disabled={task.isRunning}
        onClick={() => task.run(() => commands.query("usage.refresh", {}))}
      >
        Refresh
      </Button>
    </Sheet>
  );
}
