import { type RefObject, useEffect, useEffectEvent } from "react";

/** Hears files that are pasted or dropped anywhere, unless the element is covered by another screen. */
export function useDroppedFiles(
  element: RefObject<HTMLElement | null>,
  onFiles: (files: File[]) => void,
): void {
  const report = useEffectEvent(onFiles);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function take(event: Event, data: DataTransfer | null): void {
      if (!data?.files.length || element.current?.closest("[inert]")) return;
      event.preventDefault();
      report([...data.files]);
    }
    // Cells copied from a spreadsheet come with a picture of themselves, and are meant as text.
    const isText = (data: DataTransfer | null): boolean =>
      Boolean(data?.types.includes("text/rtf") && data.getData("text/plain"));
    addEventListener(
      "paste",
      (event) => isText(event.clipboardData) || take(event, event.clipboardData),
      { signal },
    );
    addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
    addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      { signal },
    );
    return () => listening.abort();
  }, [element]);
}
