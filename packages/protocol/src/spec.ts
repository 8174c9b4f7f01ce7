import type * as z from "zod";

/**
 * A query reads. A mutation is a pure edit of synced records that can wait offline.
 * An action has an effect in the world, runs only when connected, and runs once per id.
 */
export type CommandKind = "query" | "mutation" | "action";

/**
 * What a caller must be trusted with. `manage` is Lapdesk's own set-up, `answer` is for blockers,
 * and `present` shows the user something in a session.
 */
export type Capability = "read" | "organize" | "converse" | "answer" | "present" | "manage";

export type Surface = "socket" | "rest" | "cli" | "tool";

export const EVERYWHERE: readonly Surface[] = ["socket", "rest", "cli"];

export interface CommandSpec {
  kind: CommandKind;
  description: string;
  capability: Capability;
  surfaces: readonly Surface[];
  input: z.ZodType;
  output: z.ZodType;
}

export type CommandSpecs = Record<string, CommandSpec>;

export type Caller =
  | { role: "owner"; deviceId: string | null }
  | { role: "agent"; deviceId: null; sessionId: string }
  | { role: "planner" | "reviewer" | "webhook"; deviceId: null };
