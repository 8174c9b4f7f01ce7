import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { goTo } from "./navigation";

export function ScreenLink({
  href,
  children,
  ...props
}: ComponentProps<"a"> & { href: string }): ReactNode {
  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    goTo(href);
  }
  return (
    <a href={href} onClick={open} draggable={false} {...props}>
      {children}
    </a>
  );
}
