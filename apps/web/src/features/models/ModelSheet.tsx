import { type Catalog, findChoiceProblem, inOrder, type SessionSettings } from "@lapdesk/protocol";
import { type ReactNode, useState } from "react";
import { useTable } from "../../data/hooks";
import { Problem } from "../../ui/Problem";
import { ScreenLink } from "../../ui/ScreenLink";
import { Sheet } from "../../ui/Sheet";
import { SwitchRow } from "../../ui/Switch";
import { useTask } from "../../ui/useTask";
import { describeChoice } from "./choice";
import { ChoiceFields, FastSwitch } from "./ChoiceFields";

interface ModelSheetProps {
  catalog: Catalog;
  settings: SessionSettings;
  change(changes: Partial<SessionSettings>): Promise<unknown>;
  onClose(): void;
}

export function ModelSheet({ catalog, settings, change, onClose }: ModelSheetProps): ReactNode {
  const presets = inOrder(useTable("presets").values());
  const task = useTask();
  const [wanted, setWanted] = useState<Partial<SessionSettings>>({});
  // A tap shows at once. What the agent reports takes over when it has answered.
  const { plan, ...choice } = { ...settings, ...(task.isRunning && wanted) };

  function apply(changes: Partial<SessionSettings>): void {
    setWanted({ ...(task.isRunning && wanted), ...changes });
    task.run(() => change(changes));
  }

  return (
    <Sheet title="Model" onClose={onClose}>
      {presets.length === 0 && <ChoiceFields catalog={catalog} choice={choice} onChange={apply} />}
      {presets.map(({ id, model, effort, fast }) => {
        const problem = findChoiceProblem(catalog, { model, effort, fast });
        return (
          <label key={id} className="choice">
            <input
              type="radio"
              name="preset"
              disabled={problem !== null}
              checked={model === choice.model && effort === choice.effort && fast === choice.fast}
              onChange={() => apply({ model, effort, fast })}
            />
            <span>
              {describeChoice(catalog, { model, effort, fast })}
              {problem && <small className="soft">{problem}</small>}
            </span>
          </label>
        );
      })}
      {presets.length > 0 && <FastSwitch catalog={catalog} choice={choice} onChange={apply} />}
      <SwitchRow
        label="Plan mode"
        detail="It plans and asks before it changes anything"
        isOn={plan}
        onChange={(isOn) => apply({ plan: isOn })}
      />
      <Problem text={task.problem} />
      <p className="soft">
        Changes apply from the next turn. Presets are in{" "}
        <ScreenLink href="/settings">Settings</ScreenLink>.
      </p>
    </Sheet>
  );
}
