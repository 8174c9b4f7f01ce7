import {
  type Answer,
  type Blocker,
  type Field,
  type FieldValue,
  findAnswerProblem,
  type RequestOf,
} from "@lapdesk/protocol";
import { type ReactNode, useState } from "react";
import { useClient } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { FieldInput } from "./FieldInput";

type Values = Record<string, FieldValue>;

interface FormProps {
  blocker: Blocker;
  request: RequestOf<"question" | "form">;
  submit(answer: Answer): void;
}

function typedWords(fields: Field[], values: Values): string {
  return fields
    .flatMap(({ id, options }) => {
      const value = values[id];
      return typeof value === "string" && !options.some((option) => option.value === value)
        ? value
        : [];
    })
    .join("\n\n");
}

/** A box that is left unticked answers no. */
function withDefaults(fields: Field[], values: Values): Values {
  return {
    ...Object.fromEntries(
      fields.filter(({ type }) => type === "boolean").map(({ id }) => [id, false]),
    ),
    ...values,
  };
}

export function Form({ blocker, request, submit }: FormProps): ReactNode {
  const { answers } = useClient();
  const { fields } = request;
  const [values, setValues] = useState<Values>(
    () => answers.all.getState().get(blocker.id)?.values ?? {},
  );
  const answer: Answer = { type: "fill", values: withDefaults(fields, values) };

  function change({ id }: Field, value: FieldValue | undefined): void {
    const entries = Object.entries({ ...values, [id]: value }).filter(
      ([, each]) => each !== undefined && each !== "",
    );
    setValues(Object.fromEntries(entries) as Values);
    // Secrets are never stored.
    const kept = Object.fromEntries(
      entries.filter(([name]) => fields.find((field) => field.id === name)?.type !== "secret"),
    ) as Values;
    void answers.edit(blocker, { values: kept, words: typedWords(fields, kept) });
  }

  return (
    <>
      {request.type === "form" && (
        <p>
          <b>{request.source}:</b> {request.message}
        </p>
      )}
      {request.type === "form" && request.url && (
        <p>
          {/^https?:/i.test(request.url) ? (
            <a href={request.url} target="_blank" rel="noreferrer">
              {request.url}
            </a>
          ) : (
            request.url
          )}
        </p>
      )}
      {fields.map((field) => (
        <FieldInput
          key={field.id}
          field={field}
          value={values[field.id]}
          onChange={(value) => change(field, value)}
        />
      ))}
      <div className="blocker-actions" data-steady>
        <Button onClick={() => submit({ type: "decline", note: "" })}>
          {request.type === "form" ? "Decline" : "Skip"}
        </Button>
        <span className="spacer" />
        <Button
          look="primary"
          disabled={findAnswerProblem(request, answer) !== null}
          onClick={() => submit(answer)}
        >
          Answer
        </Button>
      </div>
    </>
  );
}
