import "./fold.css";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface FoldProps {
  icon: ReactNode;
  summary: ReactNode;
  aside?: ReactNode;
  startsOpen?: boolean;
  children?: ReactNode;
}

/** One line that opens. What is inside costs nothing until then. */
export function Fold({ icon, summary, aside, startsOpen = false, children }: FoldProps): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  return (
    <div className="fold">
      <button
        type="button"
        className="fold-line"
        aria-expanded={isOpen}
        disabled={!children}
        onClick={() => setIsOpen(!isOpen)}
      >
        {icon}
        <span className="one-line">{summary}</span>
        {aside}
        {children && <ChevronRight className="fold-arrow" />}
      </button>
      {isOpen && children}
    </div>
  );
}
