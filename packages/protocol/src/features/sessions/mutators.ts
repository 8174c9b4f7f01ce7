import type { Mutators } from "../../sync/mutator";

export const sessionMutators = {
  "session.markRead"(records, { sessionId, upTo }) {
    const known = records.get("readMarks", sessionId)?.upTo ?? 0;
    if (upTo > known) records.put("readMarks", { id: sessionId, upTo });
  },
} satisfies Partial<Mutators>;
