import type { SessionStatus } from "./schema";

/** Whether a turn is running on the agent's shared server. */
export function isActive(status: SessionStatus): boolean {
  return status === "working" || status === "approval" || status === "waiting";
}
