import { hostname } from "node:os";
import type { BridgeRecord } from "@lapdesk/protocol";
import type { HandlersOf } from "../../dispatch/handlers";
import type { RecordStore } from "../../store/record-store";
import { VERSION } from "../../version";

/** Publishes this machine's record, and answers for it. */
export function describeBridge(
  records: RecordStore,
  { demo, homeFolder }: Pick<BridgeRecord, "demo" | "homeFolder">,
): HandlersOf<"bridge"> {
  const bridge: BridgeRecord = {
    id: "this",
    machine: demo ? "Demo Mac" : hostname().replace(/\.(local|lan)$/, ""),
    version: VERSION,
    demo,
    homeFolder,
    firstStartedAt: records.get("bridge", "this")?.firstStartedAt ?? Date.now(),
  };
  records.put("bridge", bridge);
  return { "bridge.status": () => ({ bridge, agents: records.list("agents") }) };
}
