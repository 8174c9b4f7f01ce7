import type { Mutators } from "../../sync/mutator";
import { orderBefore } from "../../sync/order";

export const layoutMutators = {
  "layout.pin"(records, { sessionId }) {
    if (records.get("pins", sessionId)) return;
    records.put("pins", { id: sessionId, order: orderBefore(records.list("pins"), null) });
  },
  "layout.unpin"(records, { sessionId }) {
    records.remove("pins", sessionId);
  },
} satisfies Partial<Mutators>;
