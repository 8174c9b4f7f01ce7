import type { Session, SessionStatus } from "./schema";

/** Whether a turn is running on the agent's shared server. */
export function isActive(status: SessionStatus): boolean {
  return status === "working" || status === "approval" || status === "waiting";
}

/** Also true of a turn that another process is running. */
export function isRunningAnywhere({ status, heldBy }: Session): boolean {
  return isActive(status) || (status === "elsewhere" && heldBy !== null);
}
