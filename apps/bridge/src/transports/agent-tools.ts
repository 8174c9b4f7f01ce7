import { type AgentTools, TOOL_PREFIX } from "@lapdesk/agents";
import { commands, type CommandSpec, type OutputOf } from "@lapdesk/protocol";
import { z } from "zod";
import type { Dispatcher } from "../dispatch/dispatcher";
import { sha256 } from "../hash";

function toolNameOf(command: string): string {
  return TOOL_PREFIX + command.replace(".", "_");
}

/** Offers commands to agents as tools. Each call is bound to the session that made it. */
export function offerTools(dispatcher: Dispatcher): AgentTools {
  const offered = Object.entries<CommandSpec>(commands).filter(([, { surfaces }]) =>
    surfaces.includes("tool"),
  );
  return {
    specs: offered.map(([name, { description, input }]) => ({
      name: toolNameOf(name),
      description,
      inputSchema: z.toJSONSchema((input as z.ZodObject).omit({ sessionId: true }), {
        io: "input",
      }),
    })),
    async call(sessionId, { tool, input, callId }) {
      const name = offered.find(([command]) => toolNameOf(command) === tool)?.[0] ?? tool;
      const outcome = await dispatcher.dispatch({
        caller: { role: "agent", deviceId: null, sessionId },
        surface: "tool",
        name,
        input: { ...(input as object), sessionId },
        // An agent repeats an unanswered call to a bridge that has restarted.
        actionId: sha256(`${sessionId} ${callId}`),
      });
      if (outcome.ok && name === "sketch.ask")
        return { waitsFor: { type: "sketch", ...(outcome.value as OutputOf<"sketch.ask">) } };
      return { outcome };
    },
  };
}
