import type * as z from "zod";
import { blockerCommands } from "./features/blockers/schema";
import { bridgeCommands } from "./features/bridge/schema";
import { deviceCommands } from "./features/devices/schema";
import { layoutCommands } from "./features/layout/schema";
import { messageCommands } from "./features/messages/schema";
import { sessionCommands } from "./features/sessions/schema";
import { transcriptCommands } from "./features/transcript/schema";
import { workspaceCommands } from "./features/workspaces/schema";
import type { CommandKind } from "./spec";

/** The registry: every operation that Lapdesk has. */
export const commands = {
  ...blockerCommands,
  ...bridgeCommands,
  ...deviceCommands,
  ...layoutCommands,
  ...messageCommands,
  ...sessionCommands,
  ...transcriptCommands,
  ...workspaceCommands,
};

type Commands = typeof commands;
export type CommandName = keyof Commands;

type NamesOf<Kind extends CommandKind> = {
  [Name in CommandName]: Commands[Name]["kind"] extends Kind ? Name : never;
}[CommandName];

export type QueryName = NamesOf<"query">;
export type MutationName = NamesOf<"mutation">;
export type ActionName = NamesOf<"action">;

/** What a caller writes, before defaults. */
export type ArgumentsOf<Name extends CommandName> = z.input<Commands[Name]["input"]>;
export type InputOf<Name extends CommandName> = z.output<Commands[Name]["input"]>;
export type OutputOf<Name extends CommandName> = z.output<Commands[Name]["output"]>;

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(commands, name);
}
