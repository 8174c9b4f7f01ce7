import { z } from "zod";
import { InSession, Nothing, SessionId } from "../../ids";
import { type CommandSpecs, EVERYWHERE } from "../../spec";
import { Message } from "../messages/schema";

export const DesktopAbility = z.enum(["follow", "attach", "submit", "dictate"]);
export type DesktopAbility = z.infer<typeof DesktopAbility>;

/** Codex Desktop, as far as Lapdesk can reach it. There is one, with the id `this`. */
export const DesktopRecord = z.object({
  id: z.literal("this"),
  /** Whether it is installed, which is all that opening a session in it needs. */
  isInstalled: z.boolean(),
  /** Whether the owner has let Lapdesk use its debugging port. */
  isOn: z.boolean(),
  /** That port, when the owner named one. */
  port: z.number().nullable(),
  /** The session that its window shows. */
  sessionId: SessionId.nullable(),
  isDictating: z.boolean(),
  /** Why each ability is off, or null for one that works. */
  problems: z.record(DesktopAbility, z.string().nullable()),
});
export type DesktopRecord = z.infer<typeof DesktopRecord>;

const onTheMac = {
  kind: "action",
  capability: "converse",
  surfaces: EVERYWHERE,
  input: InSession,
  output: Nothing,
} as const;

export const desktopCommands = {
  "desktop.turn": {
    kind: "action",
    description: "Start or stop using Codex Desktop's debugging port.",
    capability: "manage",
    surfaces: ["cli"],
    input: z.strictObject({
      isOn: z.boolean(),
      port: z.int().min(1).max(65_535).nullable().default(null),
    }),
    output: DesktopRecord,
  },
  "desktop.open": { ...onTheMac, description: "Open a session in Codex Desktop." },
  "desktop.attach": {
    ...onTheMac,
    description: "Put a message in Desktop's composer for a session, without submitting it.",
    input: InSession.extend({ message: Message }),
  },
  "desktop.submit": { ...onTheMac, description: "Submit Desktop's composer for a session." },
  "desktop.dictate": {
    ...onTheMac,
    description: "Start or stop the Mac's dictation in a session.",
    input: InSession.extend({ isOn: z.boolean() }),
  },
} as const satisfies CommandSpecs;
