import { generateKeyBetween } from "fractional-indexing";

interface Ordered {
  id: string;
  order: string;
}

export function inOrder<Item extends Ordered>(items: Iterable<Item>): Item[] {
  // Order keys compare by code unit, not by locale.
  return [...items].toSorted((a, b) => (a.order < b.order ? -1 : 1));
}

/** The order key for a place before one sibling, or at the end when that is null or gone. */
export function orderBefore(siblings: Ordered[], beforeId: string | null): string {
  const sorted = inOrder(siblings);
  const found = sorted.findIndex(({ id }) => id === beforeId);
  const index = found === -1 ? sorted.length : found;
  return generateKeyBetween(sorted[index - 1]?.order ?? null, sorted[index]?.order ?? null);
}
