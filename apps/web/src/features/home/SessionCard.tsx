import { ListChecks } from "lucide-react";
import { memo, type ReactNode } from "react";
import { deferred } from "../../ui/deferred";
import { LineCounts } from "../../ui/Diff";
import { ScreenLink } from "../../ui/ScreenLink";
import { CardMenu, PinButton } from "../layout";
import { describePlace, Status } from "../sessions";
import type { Listed } from "./listing";

const CardRequest = deferred(async () => (await import("../blockers")).CardRequest);

/** With `blockers`, the card takes the answer to the first. */
export const SessionCard = memo(function SessionCard({
  session,
  standing,
  blockers,
  isUnread,
  subAgents,
  isMovable,
}: Listed & { isMovable: boolean }): ReactNode {
  const { id, title, activity, plan, lines, updatedAt } = session;
  return (
    <article
      className="card"
      aria-label={title}
      data-pinned={isMovable ? id : undefined}
      data-asks={blockers ? "" : undefined}
      data-standing={standing}
      data-steady
    >
      <div className="card-head">
        <div className="bar-title">
          <h3 className="row">
            {isUnread && <span className="unread" role="img" aria-label="Unread" />}
            <ScreenLink className="card-link one-line" href={`/session/${id}`}>
              {title}
            </ScreenLink>
          </h3>
          <p className="soft one-line">
            {describePlace(session)}
            {subAgents > 0 && ` · ${subAgents} sub-agent${subAgents > 1 ? "s" : ""}`}
          </p>
        </div>
        {isMovable ? <CardMenu sessionId={id} /> : <PinButton sessionId={id} />}
      </div>
      {!blockers && (
        <p className="card-activity" data-command={activity?.startsWith("$ ")}>
          {activity}
        </p>
      )}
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
      {blockers && <CardRequest sessionId={id} blockers={blockers} />}
    </article>
  );
});
