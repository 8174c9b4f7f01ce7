import { type Group, inOrder, type SessionId } from "@lapdesk/protocol";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { Tables } from "../../data/tables";
import type { MenuItems } from "../../ui/Menu";

export const FIRST_SECTION = "Pinned";

/** A section or case with its pins in order. The first section has no group. */
export interface LayoutPlace {
  group: Group | null;
  sessionIds: SessionId[];
  cases: LayoutPlace[];
}

export function arrangeLayout({ pins, groups }: Pick<Tables, "pins" | "groups">): LayoutPlace[] {
  const [orderedPins, orderedGroups] = [inOrder(pins.values()), inOrder(groups.values())];
  function placeOf(group: Group | null): LayoutPlace {
    const id = group?.id ?? null;
    return {
      group,
      sessionIds: orderedPins.filter(({ groupId }) => groupId === id).map((pin) => pin.id),
      cases: orderedGroups
        .filter(({ kind, sectionId }) => kind === "case" && sectionId === id)
        .map(placeOf),
    };
  }
  return [null, ...orderedGroups.filter(({ kind }) => kind === "section")].map(placeOf);
}

/** Menu items that move one of some siblings a step either way. */
export function stepItems<Id>(
  siblings: Id[],
  id: Id,
  moveBefore: (beforeId: Id | null) => void,
): MenuItems {
  const index = siblings.indexOf(id);
  return [
    index > 0 && {
      label: "Move earlier",
      icon: ArrowUp,
      run: () => moveBefore(siblings[index - 1] as Id),
    },
    index < siblings.length - 1 && {
      label: "Move later",
      icon: ArrowDown,
      run: () => moveBefore(siblings[index + 2] ?? null),
    },
  ];
}
