import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type ModelRequest, readRequest, type RequestBody } from "./request";
import type { Reply, Script } from "./steps";
import { type StreamEvent, streamReply } from "./stream";

export interface ScriptedModel {
  url: string;
  close(): void;
}

export interface ModelObserver {
  onRequest?(request: ModelRequest): void;
  onEvent?(event: StreamEvent): void;
  /** Stands in for the rest of OpenAI's service. */
  answerOther?(path: string): object | undefined;
}

/** A newer model's code may outlast its call. A real one then waits for it, and so does this. */
function replyTo(request: ModelRequest, script: Script): Reply {
  if (request.runningCell === null) return script(request);
  return [{ type: "call", tool: "wait", input: { cell_id: request.runningCell }, direct: true }];
}

/** Usage limits, in the headers that OpenAI sends them in. */
function describeUsage(): Record<string, number> {
  const windows = [
    { name: "primary", usedPercent: 28, minutes: 5 * 60 },
    { name: "secondary", usedPercent: 12, minutes: 7 * 24 * 60 },
  ];
  return Object.fromEntries(
    windows.flatMap(({ name, usedPercent, minutes }) => [
      [`x-codex-${name}-used-percent`, usedPercent],
      [`x-codex-${name}-window-minutes`, minutes],
      [`x-codex-${name}-reset-at`, Math.round(Date.now() / 1000 + (minutes * 60) / 2)],
    ]),
  );
}

/** Serves the Responses API on loopback, answering from a script. */
export async function startScriptedModel(
  script: Script,
  observer: ModelObserver = {},
): Promise<ScriptedModel> {
  const usageHeaders = describeUsage();

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== "POST" || incoming.url !== "/v1/responses") {
      const other = observer.answerOther?.(incoming.url ?? "");
      response.writeHead(other ? 200 : 404).end(JSON.stringify(other));
      return;
    }
    const body = (await json(incoming)) as RequestBody;
    const request = readRequest(String(incoming.headers["thread-id"]), body);
    observer.onRequest?.(request);
    response.writeHead(200, { "content-type": "text/event-stream", ...usageHeaders });
    for await (const event of streamReply(replyTo(request, script), request)) {
      if (response.destroyed) return;
      observer.onEvent?.(event);
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: Error) => response.destroy(error));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
