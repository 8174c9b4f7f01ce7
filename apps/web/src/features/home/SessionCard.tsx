import type { Session } from "@lapdesk/protocol";
import { ListChecks } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useBridge, useRecord } from "../../data/hooks";
import { LineCounts } from "../../ui/Diff";
import { ScreenLink } from "../../ui/ScreenLink";
import { PinButton } from "../layout";
import { describePlace, type Standing, Status } from "../sessions";

export const SessionCard = memo(function SessionCard({
  session,
  standing,
}: {
  session: Session;
  standing: Standing;
}): ReactNode {
  const { id, title, activity, plan, lines, updatedAt } = session;
  const firstStartedAt = useBridge()?.firstStartedAt ?? 0;
  const isUnread =
    updatedAt > (useRecord("readMarks", id)?.upTo ?? firstStartedAt) && standing === "completed";
  return (
    <article className="card" aria-label={title} data-steady>
      <div className="card-head">
        <div className="bar-title">
          <h3 className="row">
            {isUnread && <span className="unread" role="img" aria-label="Unread" />}
            <ScreenLink className="card-link one-line" href={`/session/${id}`}>
              {title}
            </ScreenLink>
          </h3>
          <p className="soft one-line">{describePlace(session)}</p>
        </div>
        <PinButton sessionId={id} />
      </div>
      <p className="card-activity" data-command={activity?.startsWith("$ ")}>
        {activity}
      </p>
      <div className="row">
        <Status standing={standing} since={updatedAt} />
        <span className="spacer" />
        {plan && (
          <span className="card-plan soft row">
            <ListChecks aria-label="Plan" />
            {plan.filter(({ state }) => state === "done").length}/{plan.length}
          </span>
        )}
        {lines && <LineCounts {...lines} />}
      </div>
    </article>
  );
});
