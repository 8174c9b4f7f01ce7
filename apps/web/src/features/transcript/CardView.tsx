import { AlertTriangle } from "lucide-react";
import type { Card } from "@lapdesk/protocol";
import { CircleAlert, CircleCheck, Info } from "lucide-react";
import type { ReactNode } from "react";

const STATES = {
  ok: { colour: "green", icon: <CircleCheck aria-label="Fine" /> },
  warning: { colour: "amber", icon: <AlertTriangle aria-label="Warning" /> },
  error: { colour: "red", icon: <CircleAlert aria-label="Error" /> },
  info: { colour: "blue", icon: <Info aria-label="Note" /> },
};

export function CardView({ card }: { card: Card }): ReactNode {
  const state = card.type === "status" ? STATES[card.state] : undefined;
  return (
    <figure className="agent-card stack" data-colour={state?.colour}>
      <figcaption className="row">
        {state?.icon}
        <b>{card.title}</b>
      </figcaption>
      {card.type === "status" && card.text && <p>{card.text}</p>}
      {card.type === "list" && (
        <ul>
          {card.items.map((item, index) => (
            <li key={index}>{item}</li>
          ))}
        </ul>
      )}
      {card.type === "metrics" && (
        <dl>
          {card.metrics.map(({ label, value }, index) => (
            <div key={index}>
              <dt className="soft">{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {card.type === "progress" && (
        <div>
          <progress aria-label={card.title} value={card.done} max={card.total} />
          <p className="soft">
            {card.done} of {card.total}
          </p>
        </div>
      )}
    </figure>
  );
}
