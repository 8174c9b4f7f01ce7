import type { SessionId } from "../../ids";
import type { Mutators } from "../../sync/mutator";
import { inOrder, orderBefore } from "../../sync/order";
import type { RecordAccess } from "../../sync/records";
import type { Group } from "./schema";

/** A group that another device has deleted meanwhile stands for the first section. */
function placeCard(
  records: RecordAccess,
  id: SessionId,
  wantedId: string | null,
  beforeId: string | null,
): void {
  const groupId = records.get("groups", wantedId ?? "")?.id ?? null;
  const siblings = records.list("pins").filter((pin) => pin.groupId === groupId && pin.id !== id);
  records.put("pins", { id, groupId, order: orderBefore(siblings, beforeId) });
}

function placeGroup(
  records: RecordAccess,
  group: Omit<Group, "order">,
  beforeId: string | null,
): void {
  const section = records.get("groups", group.sectionId ?? "");
  const sectionId = group.kind === "case" && section?.kind === "section" ? section.id : null;
  const siblings = records
    .list("groups")
    .filter(
      (other) =>
        other.kind === group.kind && other.sectionId === sectionId && other.id !== group.id,
    );
  records.put("groups", { ...group, sectionId, order: orderBefore(siblings, beforeId) });
}

export const layoutMutators = {
  "layout.pin"(records, { sessionId }) {
    if (!records.get("pins", sessionId)) placeCard(records, sessionId, null, null);
  },
  "layout.unpin"(records, { sessionId }) {
    records.remove("pins", sessionId);
  },
  "layout.move"(records, { sessionId, groupId, beforeId }) {
    placeCard(records, sessionId, groupId, beforeId);
  },
  "layout.addGroup"(records, { groupId: id, ...group }) {
    if (!records.get("groups", id)) placeGroup(records, { id, ...group }, null);
  },
  "layout.editGroup"(records, { groupId, name, colour }) {
    const group = records.get("groups", groupId);
    if (group)
      records.put("groups", { ...group, name: name ?? group.name, colour: colour ?? group.colour });
  },
  "layout.moveGroup"(records, { groupId, sectionId, beforeId }) {
    const group = records.get("groups", groupId);
    if (group) placeGroup(records, { ...group, sectionId }, beforeId);
  },
  "layout.removeGroup"(records, { groupId }) {
    const group = records.get("groups", groupId);
    if (!group) return;
    records.remove("groups", groupId);
    for (const pin of inOrder(records.list("pins").filter((each) => each.groupId === groupId)))
      placeCard(records, pin.id, group.sectionId, null);
    for (const inner of inOrder(
      records.list("groups").filter(({ sectionId }) => sectionId === groupId),
    ))
      placeGroup(records, inner, null);
  },
} satisfies Partial<Mutators>;
