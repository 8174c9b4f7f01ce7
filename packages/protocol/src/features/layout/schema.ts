import { z } from "zod";
import { Id, Name, Nothing, SessionId } from "../../ids";
import { type CommandSpecs, EVERYWHERE } from "../../spec";

/** Kept apart from its session, so that a session missing from a listing keeps its pin. */
export const Pin = z.object({
  id: SessionId,
  /** Null is the first section, which has no record. */
  groupId: Id.nullable(),
  order: z.string(),
});
export type Pin = z.infer<typeof Pin>;

export const GroupColour = z.enum(["blue", "green", "amber", "red", "violet", "grey"]);
export type GroupColour = z.infer<typeof GroupColour>;

/** A section of Home, or a coloured case inside one. */
export const Group = z.object({
  id: Id,
  kind: z.enum(["section", "case"]),
  name: Name,
  colour: GroupColour,
  /** A case's section. Null for a section, and for a case in the first one. */
  sectionId: Id.nullable(),
  order: z.string(),
});
export type Group = z.infer<typeof Group>;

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
  "layout.move": {
    ...layoutEdit,
    description: "Put a pinned card in a section or case, before another card or at the end.",
    input: z.strictObject({
      sessionId: SessionId,
      groupId: Id.nullable(),
      beforeId: SessionId.nullable(),
    }),
  },
  "layout.addGroup": {
    ...layoutEdit,
    description: "Add a section, or a case inside one.",
    input: z.strictObject({
      groupId: Id,
      kind: Group.shape.kind,
      name: Name,
      colour: GroupColour,
      sectionId: Id.nullable(),
    }),
  },
  "layout.editGroup": {
    ...layoutEdit,
    description: "Rename or recolour a section or case.",
    input: z.strictObject({ groupId: Id, name: Name.optional(), colour: GroupColour.optional() }),
  },
  "layout.moveGroup": {
    ...layoutEdit,
    description: "Put a section or case before another of its kind, or at the end.",
    input: z.strictObject({ groupId: Id, sectionId: Id.nullable(), beforeId: Id.nullable() }),
  },
  "layout.removeGroup": {
    ...layoutEdit,
    description: "Delete a section or case. What it holds stays pinned.",
    input: z.strictObject({ groupId: Id }),
  },
} as const satisfies CommandSpecs;
