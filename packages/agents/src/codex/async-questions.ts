import type { SessionId } from "@lapdesk/protocol";
import { type AgentHost, ANSWER_SUFFIX } from "../agent";
import { toBlockerId, toQuestionField } from "./requests";
import type { Item } from "./wire";

/** A question found in a thread this old is history, and no longer asks for anything. */
export const QUESTION_LIFETIME_MS = 24 * 60 * 60_000;

export function supersedesQuestions(item: Item): boolean {
  return item.type === "userMessage" && !item.clientId?.endsWith(ANSWER_SUFFIX);
}

/**
 * Newer models ask in a message and carry on. Such a question stays open until it is answered here,
 * or the user writes something else to the thread from anywhere.
 */
export function trackAsyncQuestions(
  host: AgentHost,
  sessionId: SessionId,
  newestFirst: Item[],
): void {
  const lastWord = newestFirst.findIndex(supersedesQuestions);
  const open = new Set<string>();
  for (const item of lastWord === -1 ? newestFirst : newestFirst.slice(0, lastWord)) {
    if (item.type !== "agentMessage" || !item.questions?.length) continue;
    const id = toBlockerId(sessionId, item.id);
    open.add(id);
    const createdAt = item.completedAtMs ?? Date.now();
    if (Date.now() - createdAt > QUESTION_LIFETIME_MS) continue;
    const fields = item.questions.map(({ title, options }, index) =>
      toQuestionField({
        id: String(index),
        question: title,
        options: options?.map((label) => ({ label, description: "" })) ?? null,
        isOther: true,
        isSecret: false,
      }),
    );
    host.raise({
      id,
      sessionId,
      createdAt,
      request: { type: "question", fields, answerAsMessage: true },
    });
  }
  if (lastWord === -1) return;
  for (const { id, request, sessionId: owner } of host.listBlockers()) {
    const isAsync = request.type === "question" && request.answerAsMessage;
    if (isAsync && owner === sessionId && !open.has(id)) host.withdraw(id);
  }
}
