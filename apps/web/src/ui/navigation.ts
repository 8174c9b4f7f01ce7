import { navigate } from "wouter/use-browser-location";

const FROM_INSIDE = "from inside";

/** Marks the history entry, so that `goBack` knows there is a screen of ours behind it. */
export function goTo(path: string): void {
  navigate(path, { state: FROM_INSIDE });
}

export function replaceWith(path: string): void {
  navigate(path, { replace: true, state: history.state });
}

/** `parent` is for a screen that was opened by its address. */
export function goBack(parent: string): void {
  if (history.state === FROM_INSIDE) history.back();
  else replaceWith(parent);
}

/** Shows one of the open session's files. */
export function openFile(path: string): void {
  goTo(`${location.pathname}?${new URLSearchParams({ file: path }).toString()}`);
}
