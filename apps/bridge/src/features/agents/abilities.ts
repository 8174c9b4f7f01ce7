import type { Agent, AgentControls, AgentState } from "@lapdesk/agents";
import {
  type AgentAbility,
  type Catalog,
  findChoiceProblem,
  LapdeskError,
  type SessionSettings,
} from "@lapdesk/protocol";

export function listAbilities({ takes, controls }: Agent, { lacks }: AgentState): AgentAbility[] {
  const offered = [...takes, ...(Object.keys(controls) as Array<keyof AgentControls>)];
  return offered.filter((each) => !lacks.some(({ ability }) => ability === each));
}

/** Lays changes over a session's settings. A model outside the catalog may stay, but not be chosen. */
export function chooseSettings(
  catalog: Catalog | undefined,
  known: SessionSettings | null,
  changes: Partial<SessionSettings>,
): SessionSettings {
  const before = known ?? catalog?.defaults;
  if (!before)
    throw new LapdeskError("agent_unavailable", "The agent has not listed its models yet.");
  const settings = { ...before, ...changes };
  const problem =
    Object.keys(changes).some((name) => name !== "plan") && findChoiceProblem(catalog, settings);
  if (problem) throw new LapdeskError("bad_input", problem);
  return settings;
}
