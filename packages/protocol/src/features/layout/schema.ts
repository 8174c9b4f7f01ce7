import * as z from "zod";
import { Nothing, SessionId } from "../../ids";
import { type CommandSpecs, EVERYWHERE } from "../../spec";

/** Kept apart from its session, so that a session missing from a listing keeps its pin. */
export const Pin = z.object({ id: SessionId, order: z.string() });
export type Pin = z.infer<typeof Pin>;

const layoutEdit = {
  kind: "mutation",
  capability: "organize",
  surfaces: EVERYWHERE,
  output: Nothing,
} as const;

export const layoutCommands = {
  "layout.pin": {
    ...layoutEdit,
    description: "Pin a session after the other pinned ones.",
    input: z.strictObject({ sessionId: SessionId }),
  },
  "layout.unpin": {
    ...layoutEdit,
    description: "Unpin a session.",
    input: z.strictObject({ sessionId: SessionId }),
  },
} as const satisfies CommandSpecs;
