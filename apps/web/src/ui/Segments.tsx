import "./controls.css";
import { type ReactNode, useId } from "react";

interface SegmentsProps<Value> {
  label: string;
  value: Value;
  options: Array<[value: NoInfer<Value>, label: string]>;
  onChange(value: NoInfer<Value>): void;
}

/** A choice among a few short words. */
export function Segments<Value extends string>({
  label,
  value,
  options,
  onChange,
}: SegmentsProps<Value>): ReactNode {
  const name = useId();
  return (
    <div className="segments" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {text}
        </label>
      ))}
    </div>
  );
}
