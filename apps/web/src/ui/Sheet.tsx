import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "./Button";

interface SheetProps {
  title: string;
  size?: "small" | "large";
  onClose(): void;
  children: ReactNode;
}

export function Sheet({ title, size = "small", onClose, children }: SheetProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    (dialog.current?.querySelector<HTMLElement>("[data-focus]") ?? dialog.current)?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className="sheet"
      data-size={size}
      aria-label={title}
      onClose={({ target }) => target === dialog.current && onClose()}
      onClick={({ target }) => target === dialog.current && dialog.current.close()}
    >
      <header className="bar">
        <h2 className="bar-title one-line">{title}</h2>
        <IconButton label="Close" icon={X} onClick={() => dialog.current?.close()} />
      </header>
      <div className="sheet-body stack">{children}</div>
    </dialog>
  );
}
