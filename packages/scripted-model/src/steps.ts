import type { ModelRequest } from "./request";

/** One thing that the model does in a reply. */
export type Step =
  | { type: "say"; text: string; millisecondsPerWord: number }
  | { type: "think"; text: string }
  | { type: "call"; tool: string; input: object | string; namespace?: string; direct?: true }
  | { type: "wait"; until: Promise<unknown> }
  | { type: "fail"; message: string };

export type Reply = Step[];

/** Decides the model's reply to each request. */
export type Script = (request: ModelRequest) => Reply;

export interface Question {
  question: string;
  options: string[];
}

export function say(text: string, millisecondsPerWord = 0): Step {
  return { type: "say", text, millisecondsPerWord };
}

export function think(text: string): Step {
  return { type: "think", text };
}

export function waitFor(until: Promise<unknown>): Step {
  return { type: "wait", until };
}

export function fail(message: string): Step {
  return { type: "fail", message };
}

export function callTool(tool: string, input: object | string): Step {
  return { type: "call", tool, input };
}

/** Runs a command in the sandbox. */
export function run(command: string): Step {
  return callTool("exec_command", { cmd: command });
}

/** Asks to run a command outside the sandbox. */
export function askToRun(command: string, justification: string): Step {
  const input = { cmd: command, sandbox_permissions: "require_escalated", justification };
  return callTool("exec_command", input);
}

/** `body` is in Codex's patch format, without the first and last line. */
export function patch(body: string): Step {
  return callTool("apply_patch", `*** Begin Patch\n${body}\n*** End Patch\n`);
}

export function addFile(path: string, content: string): Step {
  return patch(`*** Add File: ${path}\n${content.replace(/^/gm, "+")}`);
}

/** Steps before `activeIndex` are done, and those after it pending. */
export function plan(steps: string[], activeIndex: number): Step {
  const statusOf = (index: number): string => {
    if (index === activeIndex) return "in_progress";
    return index < activeIndex ? "completed" : "pending";
  };
  return callTool("update_plan", {
    plan: steps.map((step, index) => ({ step, status: statusOf(index) })),
  });
}

export function callMcpTool(server: string, tool: string, input: object): Step {
  return { type: "call", tool, input, namespace: `mcp__${server}` };
}

/** Older models wait for the answer. Newer ones go on, and get it as a message. */
export function ask({ toolStyle }: ModelRequest, { question, options }: Question): Step {
  if (toolStyle === "code") {
    const input = { questions: [{ title: question, options }] };
    return { type: "call", tool: "request_user_input_async", input, direct: true };
  }
  const described = options.map((label) => ({ label, description: "" }));
  return callTool("request_user_input", {
    questions: [{ id: "choice", header: "Question", question, options: described }],
  });
}

/** Picks a turn's next reply. Each but the last must end in one tool call. */
export function inSequence(request: ModelRequest, ...replies: Reply[]): Reply {
  return replies[Math.min(request.toolResults.length, replies.length - 1)] ?? [];
}
