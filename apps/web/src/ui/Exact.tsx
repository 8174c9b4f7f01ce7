import type { ReactNode } from "react";

// Controls other than tab and new line, and the invisible marks that reorder or hide text.
const INVISIBLE = /([^\P{Cc}\t\n]|[\p{Cf}\p{Zl}\p{Zp}])/u;

/** Text that someone is about to approve. Nothing in it may be invisible, or look like something else. */
export function Exact({ text }: { text: string }): ReactNode {
  return text.split(INVISIBLE).map((part, index) => {
    if (index % 2 === 0) return part;
    return (
      <mark
        key={index}
      >{`‹U+${part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`}</mark>
    );
  });
}
