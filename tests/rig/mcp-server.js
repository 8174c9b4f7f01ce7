// A small MCP server on standard input and output, whose one tool asks the user to fill in a form.

import { createInterface } from "node:readline";

const FORM = {
  message: "Where should this go?",
  requestedSchema: {
    type: "object",
    properties: {
      stage: { type: "string", title: "Stage", enum: ["preview", "live"] },
      copies: { type: "integer", title: "Copies" },
    },
    required: ["stage"],
  },
};

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

for await (const line of createInterface(process.stdin)) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "deploy", version: "1" };
    send({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    });
  } else if (method === "tools/list") {
    send({ id, result: { tools: [{ name: "publish", inputSchema: { type: "object" } }] } });
  } else if (method === "tools/call") {
    send({ id: JSON.stringify(id), method: "elicitation/create", params: FORM });
  } else if (result) {
    send({
      id: JSON.parse(id),
      result: { content: [{ type: "text", text: JSON.stringify(result) }] },
    });
  } else if (id !== undefined) {
    send({ id, result: {} });
  }
}
