import type { UsageWindow } from "@lapdesk/protocol";
import { describeSpan } from "../../ui/time";

export function nameWindow({ minutes }: UsageWindow): string {
  if (minutes === null) return "Limit";
  return minutes === 7 * 24 * 60 ? "Weekly limit" : `${describeSpan(minutes * 60_000)} limit`;
}

export function percentLeft({ usedPercent }: UsageWindow): number {
  return Math.max(0, Math.round(100 - usedPercent));
}

/** Once a window has reset, its last reading says nothing. */
export function hasReset({ resetsAt }: UsageWindow): boolean {
  return resetsAt !== null && resetsAt < Date.now();
}
