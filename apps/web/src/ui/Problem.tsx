import type { ReactNode } from "react";
import { WithCode } from "./WithCode";

export function Problem({ text }: { text: string | null }): ReactNode {
  return (
    text && (
      <p className="problem" role="alert">
        <WithCode text={text} />
      </p>
    )
  );
}
