import { z } from "zod";
import { Id, Nothing, SessionId } from "../../ids";
import { type CommandSpecs, EVERYWHERE } from "../../spec";
import { Message, MessageText, Receipt } from "../messages/schema";

/** A message that waits on the Mac for its session's turn to complete. */
export const Queued = z.object({
  id: Id,
  sessionId: SessionId,
  order: z.string(),
  message: Message,
  isSending: z.boolean(),
  /** Set when a turn is stopped or fails, until the user sends something. */
  isPaused: z.boolean(),
  /** Why the last try at sending it failed. */
  problem: z.string().nullable(),
});
export type Queued = z.infer<typeof Queued>;

// Actions, not mutations: an edit made offline could come after the message has gone.
const queueEdit = {
  kind: "action",
  capability: "converse",
  surfaces: EVERYWHERE,
  output: Nothing,
} as const;
const oneMessage = z.strictObject({ messageId: Id });

export const queueCommands = {
  "queue.add": {
    ...queueEdit,
    description: "Queue a message, to be sent when the session's turn completes.",
    input: z.strictObject({ sessionId: SessionId, message: Message }),
    output: Receipt.extend({ messageId: Id }),
  },
  "queue.edit": {
    ...queueEdit,
    description: "Change a queued message's text.",
    input: oneMessage.extend({ text: MessageText }),
  },
  "queue.move": {
    ...queueEdit,
    description: "Put a queued message before another, or last.",
    input: oneMessage.extend({ beforeId: Id.nullable() }),
  },
  "queue.remove": {
    ...queueEdit,
    description: "Take a message out of the queue.",
    input: oneMessage,
  },
  "queue.send": { ...queueEdit, description: "Send a queued message now.", input: oneMessage },
} as const satisfies CommandSpecs;
