import type { TranscriptEvent, TranscriptItem, TranscriptPage } from "./schema";

/** An event that was overtaken by a page must not undo what the page said. */
function isBehind(incoming: TranscriptItem, known: TranscriptItem): boolean {
  if (incoming.state !== "running") return false;
  return known.state !== "running" || incoming.text.length < known.text.length;
}

/** Applies a live event. Returns the same array when the event changes nothing. */
export function applyTranscriptEvent(
  items: TranscriptItem[],
  event: TranscriptEvent,
): TranscriptItem[] {
  if (event.type === "stale") return items;
  const id = event.type === "item" ? event.item.id : event.itemId;
  const index = items.findLastIndex((item) => item.id === id);
  const known = items[index];

  if (event.type === "item") {
    if (!known) return [...items, event.item];
    return isBehind(event.item, known) ? items : items.with(index, event.item);
  }
  if (known?.state !== "running" || event.offset > known.text.length) return items;
  const unseen = event.text.slice(known.text.length - event.offset);
  return unseen ? items.with(index, { ...known, text: known.text + unseen }) : items;
}

/**
 * Lays the newest page over what is known. Older items stay only when the page joins up with them,
 * so the result never has a gap. Null means that it doesn't.
 */
export function joinNewestPage(known: TranscriptPage, page: TranscriptPage): TranscriptPage | null {
  if (page.olderCursor === null) return page;
  const first = page.items[0];
  // A running item moves when it ends, so it can't vouch for what lies before it.
  const joint = known.items.findIndex(({ id, state }) => id === first?.id && state !== "running");
  if (joint === -1) return null;
  const older = known.items.slice(0, joint).filter((item) => item.state !== "running");
  return prependPage(page, { items: older, olderCursor: known.olderCursor });
}

export function prependPage(known: TranscriptPage, older: TranscriptPage): TranscriptPage {
  const knownIds = new Set(known.items.map((item) => item.id));
  return {
    items: [...older.items.filter((item) => !knownIds.has(item.id)), ...known.items],
    olderCursor: older.olderCursor,
  };
}
