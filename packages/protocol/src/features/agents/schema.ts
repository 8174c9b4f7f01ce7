import * as z from "zod";
import { Id } from "../../ids";

export const AgentRecord = z.object({
  id: Id,
  name: z.string(),
  state: z.enum(["starting", "ready", "missing", "signed_out", "down"]),
  /** Why it isn't ready, and what to do. */
  problem: z.string().nullable(),
  version: z.string().nullable(),
  capabilities: z.object({ images: z.boolean(), steer: z.boolean() }),
});
export type AgentRecord = z.infer<typeof AgentRecord>;
