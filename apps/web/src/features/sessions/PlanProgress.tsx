import type { PlanStep } from "@lapdesk/protocol";
import { Circle, CircleCheck, CircleDot, ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { Fold } from "../../ui/Fold";

const ICONS = {
  pending: <Circle aria-label="To do" />,
  active: <CircleDot aria-label="Under way" />,
  done: <CircleCheck aria-label="Done" />,
};

export function PlanProgress({ plan }: { plan: PlanStep[] }): ReactNode {
  const done = plan.filter(({ state }) => state === "done").length;
  const current = plan.find(({ state }) => state === "active");
  return (
    <Fold
      icon={<ListChecks />}
      summary={`Plan: ${done} of ${plan.length} done${current ? ` · ${current.text}` : ""}`}
    >
      <ol className="plan">
        {plan.map(({ text, state }, index) => (
          <li key={index} className="row" data-state={state}>
            {ICONS[state]}
            {text}
          </li>
        ))}
      </ol>
    </Fold>
  );
}
