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
}

/** The one gate. Only the owner holds any capability; every other role is refused. */
export function decide({ caller, surface, command }: PolicyQuestion): Decision {
  if (!command.surfaces.includes(surface)) {
    return { verdict: "deny", reason: `This command is not offered over ${surface}.` };
  }
  if (caller.role !== "owner") {
    return { verdict: "deny", reason: `Only the owner may ${command.capability}.` };
  }
  return { verdict: "allow", reason: `The owner may ${command.capability}.` };
}
