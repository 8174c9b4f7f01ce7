import type { SessionId } from "@lapdesk/protocol";
import { CornerDownRight, PinOff } from "lucide-react";
import type { ReactNode } from "react";
import { useClient } from "../../data/hooks";
import { Menu, type MenuItems } from "../../ui/Menu";
import { arrangeLayout, FIRST_SECTION, stepItems } from "./arrange";

/** Every move that dragging a pinned card can make. */
export function CardMenu({ sessionId }: { sessionId: SessionId }): ReactNode {
  const { connection, replica } = useClient();
  const move = (groupId: string | null, beforeId: SessionId | null): void =>
    void connection.mutate("layout.move", { sessionId, groupId, beforeId });

  function listItems(): MenuItems {
    const tables = replica.view.getState();
    const places = arrangeLayout(tables).flatMap((section) => [section, ...section.cases]);
    const here = places.find(({ sessionIds }) => sessionIds.includes(sessionId));
    const shown = here?.sessionIds.filter((id) => tables.sessions.has(id)) ?? [];
    return [
      ...stepItems(shown, sessionId, (beforeId) => move(here?.group?.id ?? null, beforeId)),
      ...places
        .filter((place) => place !== here)
        .map(({ group }) => ({
          label: `Move to ${group?.name ?? FIRST_SECTION}`,
          icon: CornerDownRight,
          run: () => move(group?.id ?? null, null),
        })),
      {
        label: "Unpin",
        icon: PinOff,
        run: () => void connection.mutate("layout.unpin", { sessionId }),
      },
    ];
  }

  return <Menu label="Move or unpin" items={listItems} />;
}
