import * as z from "zod";
import { Id, Nothing } from "../../ids";
import { type CommandSpecs, EVERYWHERE } from "../../spec";

export const Workspace = z.object({ id: Id, name: z.string(), folder: z.string() });
export type Workspace = z.infer<typeof Workspace>;

export const workspaceCommands = {
  "workspace.add": {
    kind: "action",
    description: "Register a folder that sessions can be started in.",
    capability: "manage",
    surfaces: ["cli"],
    input: z.strictObject({ folder: z.string().min(1).max(4096), id: Id.optional() }),
    output: Workspace,
  },
  "workspace.remove": {
    kind: "action",
    description: "Forget a workspace. Its folder and sessions stay.",
    capability: "manage",
    surfaces: ["cli"],
    input: z.strictObject({ workspaceId: Id }),
    output: Nothing,
  },
  "workspace.list": {
    kind: "query",
    description: "List the registered workspaces.",
    capability: "manage",
    surfaces: EVERYWHERE,
    input: Nothing,
    output: z.object({ workspaces: z.array(Workspace) }),
  },
} as const satisfies CommandSpecs;
