import type { ReactNode } from "react";
import { BackButton } from "./BackButton";

export function TitleBar({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="bar session-bar">
      <BackButton />
      <h1 className="bar-title one-line">{title}</h1>
      {children}
    </header>
  );
}
