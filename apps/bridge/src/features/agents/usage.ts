import type { Agent } from "@lapdesk/agents";
import { LapdeskError } from "@lapdesk/protocol";
import type { HandlersOf } from "../../dispatch/handlers";
import type { RecordStore } from "../../store/record-store";
import type { Agents } from "./index";

export function usageHandlers(records: RecordStore, agents: Agents): HandlersOf<"usage"> {
  async function refresh({ id, controls }: Agent): Promise<void> {
    await controls.refreshUsage?.().catch((error: unknown) => {
      if (!(error instanceof LapdeskError)) throw error;
      records.put("usage", {
        id,
        windows: [],
        readAt: null,
        ...records.get("usage", id),
        problem: error.message,
      });
    });
  }

  return {
    async "usage.refresh"() {
      await Promise.all(agents.all.map(refresh));
      return { usage: records.list("usage") };
    },
  };
}
