import { type AgentAbility, messageOf } from "@lapdesk/protocol";
import type { AgentControls, AgentState } from "../agent";
import { CodexProblem } from "./launcher";
import type { CodexRpc } from "./rpc";

/** Without these no session can be shown, or no message followed until it has arrived. */
const ESSENTIAL = [
  "thread/list",
  "thread/read",
  "thread/turns/list",
  "thread/loaded/list",
  "thread/start",
  "thread/resume",
  "thread/unsubscribe",
  "thread/queue/add",
  "thread/queue/list",
  "thread/queue/delete",
  "turn/start",
  "turn/interrupt",
  "account/read",
];

const NEEDED_FOR: Record<keyof AgentControls, string[]> = {
  configure: ["thread/settings/update", "model/list", "config/read"],
  rename: ["thread/name/set"],
  fork: ["thread/fork", "thread/name/set"],
  archive: ["thread/archive"],
  unarchive: ["thread/unarchive"],
  review: ["review/start"],
  compact: ["thread/compact/start"],
  listCommands: ["thread/backgroundTerminals/list"],
  endCommands: ["thread/backgroundTerminals/clean"],
  listSkills: ["skills/list"],
  searchFiles: ["fuzzyFileSearch"],
  refreshUsage: ["account/rateLimits/read"],
};

/** Compares the running server's methods with those that Lapdesk uses. Throws when it lacks an essential one. */
export async function findLacks(rpc: CodexRpc): Promise<AgentState["lacks"]> {
  // Codex answers an unknown method by naming every one that it has.
  const refusal = await rpc.call("lapdesk/methods", {}).then(() => "", messageOf);
  const known = new Set(refusal.split("expected one of")[1]?.match(/[\w/]+/g));
  const firstMissing = (methods: string[]): string | undefined =>
    methods.find((method) => known.size > 0 && !known.has(method));
  const describe = (method: string): string =>
    `Codex ${rpc.version} has no ${method}. Update Codex or Lapdesk.`;

  const essential = firstMissing(ESSENTIAL);
  if (essential) throw new CodexProblem("down", describe(essential));
  return Object.entries(NEEDED_FOR).flatMap(([ability, methods]) => {
    const missing = firstMissing(methods);
    return missing ? { ability: ability as AgentAbility, reason: describe(missing) } : [];
  });
}
