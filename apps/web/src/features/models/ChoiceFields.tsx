import type { Catalog, Model, ModelChoice } from "@lapdesk/protocol";
import type { ReactNode } from "react";
import { Segments } from "../../ui/Segments";
import { SwitchRow } from "../../ui/Switch";
import { nameEffort, withModel } from "./choice";

interface ChoiceProps {
  catalog: Catalog;
  choice: ModelChoice;
  onChange(choice: ModelChoice): void;
}

export function FastSwitch({ catalog, choice, onChange }: ChoiceProps): ReactNode {
  const canBeFast = catalog.models.some((model) => model.id === choice.model && model.canBeFast);
  const detail = canBeFast
    ? "Quicker replies, which use up limits sooner"
    : "This model has no Fast mode";
  return (
    <SwitchRow
      label="Fast"
      detail={detail}
      isOn={choice.fast}
      disabled={!canBeFast}
      onChange={(fast) => onChange({ ...choice, fast })}
    />
  );
}

/** Offers only combinations that the catalog lists. */
export function ChoiceFields(props: ChoiceProps): ReactNode {
  const { catalog, choice, onChange } = props;
  const model = catalog.models.find(({ id }) => id === choice.model);
  return (
    <>
      <select
        className="field"
        aria-label="Model"
        value={choice.model}
        onChange={({ target }) =>
          onChange(withModel(choice, catalog.models.find(({ id }) => id === target.value) as Model))
        }
      >
        {!model && <option disabled>{choice.model}</option>}
        {catalog.models.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      {model && <p className="soft">{model.description}</p>}
      {model && model.efforts.length > 0 && (
        <Segments
          label="Reasoning"
          value={choice.effort ?? model.defaultEffort ?? ""}
          options={model.efforts.map((effort) => [effort, nameEffort(effort)])}
          onChange={(effort) => onChange({ ...choice, effort })}
        />
      )}
      <FastSwitch {...props} />
    </>
  );
}
