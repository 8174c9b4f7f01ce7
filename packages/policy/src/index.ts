import type { Caller, CommandSpec, Surface } from "@lapdesk/protocol";

export interface Decision {
  verdict: "allow" | "deny";
  /** Written for a person. It goes in the journal. */
  reason: string;
}

export interface PolicyQuestion {
  caller: Caller;
  surface: Surface;
  command: Pick<CommandSpec, "capability" | "surfaces">;
  /** The session that the command's input names. */
  sessionId: string | undefined;
}

/** The one gate. An agent may present things in its own session. All else is the owner's. */
export function decide({ caller, surface, command, sessionId }: PolicyQuestion): Decision {
  if (!command.surfaces.includes(surface)) {
    return { verdict: "deny", reason: `This command is not offered over ${surface}.` };
  }
  if (
    caller.role === "agent" &&
    command.capability === "present" &&
    sessionId === caller.sessionId
  ) {
    return { verdict: "allow", reason: "An agent may present things in its own session." };
  }
  if (caller.role !== "owner") {
    return { verdict: "deny", reason: `Only the owner may ${command.capability}.` };
  }
  return { verdict: "allow", reason: `The owner may ${command.capability}.` };
}
