import type { Client } from "./client";
import type { Capture } from "./database";
import { saving } from "./saving";

export async function addCaptures(
  { database }: Client,
  captures: Array<Pick<Capture, "type" | "name"> & Partial<Capture>>,
): Promise<Capture[]> {
  const whole = captures.map((capture, index) => ({
    id: crypto.randomUUID(),
    hash: null,
    text: "",
    createdAt: Date.now() + index,
    ...capture,
  }));
  await saving(database, () => database.captures.bulkPut(whole));
  // A capture is nowhere else, so the browser is asked not to evict it.
  void navigator.storage?.persist();
  return whole;
}
