import type { ReactNode } from "react";

/** The bridge's messages put commands between backticks. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text
    .split("`")
    .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
