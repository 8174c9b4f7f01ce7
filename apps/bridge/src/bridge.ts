import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { CodexAgent, type Log } from "@lapdesk/agents";
import { LapdeskError } from "@lapdesk/protocol";
import type { FastifyInstance } from "fastify";
import { Dispatcher } from "./dispatch/dispatcher";
import { Agents } from "./features/agents";
import { usageHandlers } from "./features/agents/usage";
import { blockerHandlers } from "./features/blockers";
import { describeBridge } from "./features/bridge";
import { cardHandlers } from "./features/cards";
import { controlHandlers } from "./features/controls";
import { Devices } from "./features/devices";
import { diagramHandlers } from "./features/diagrams";
import { drawingHandlers } from "./features/drawings";
import { fileHandlers } from "./features/files";
import { Courier, messageHandlers } from "./features/messages";
import { Alerts, Push } from "./features/push";
import { drainQueues, queueHandlers } from "./features/queue";
import { sessionHandlers } from "./features/sessions";
import { Outboxes } from "./features/sync";
import { workspaceHandlers } from "./features/workspaces";
import { describeFault } from "./log";
import { makePrivateFolder } from "./state-folder";
import { BlobStore } from "./store/blob-store";
import { openDatabase } from "./store/database";
import { tryLock } from "./store/lock";
import { RecordStore } from "./store/record-store";
import { offerTools } from "./transports/agent-tools";
import { listenForCli } from "./transports/control-socket";
import { createHttpServer } from "./transports/http";
import { Origins } from "./transports/origins";
import { VERSION } from "./version";

export interface BridgeOptions {
  stateFolder: string;
  /** The environment that agents run in. */
  agentEnv: NodeJS.ProcessEnv;
  /** 0 takes any free port. */
  port: number;
  /** The HTTPS proxy in front of the bridge, if any. */
  origin: string | null;
  webRoot: string;
  demo: boolean;
  log: Log;
}

export interface Bridge {
  origins: Origins;
  dispatcher: Dispatcher;
  records: RecordStore;
  close(): Promise<void>;
}

async function listenOnLoopback(server: FastifyInstance, port: number): Promise<number> {
  try {
    await server.listen({ host: "127.0.0.1", port });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "EADDRINUSE" ? "is in use" : `can't be opened (${code})`;
    throw new LapdeskError("cannot_start", `Port ${port} ${cause}. Choose another with --port.`);
  }
  return (server.server.address() as AddressInfo).port;
}

/** Puts the parts together and starts serving. */
export async function startBridge({
  stateFolder,
  agentEnv,
  log,
  ...options
}: BridgeOptions): Promise<Bridge> {
  const unlock = tryLock(makePrivateFolder(stateFolder));
  if (!unlock) {
    throw new LapdeskError(
      "already_running",
      `A bridge is already running for ${stateFolder}. \`lapdesk pair\` prints a link to it.`,
    );
  }
  const database = openDatabase(stateFolder);
  const records = new RecordStore(database);
  const blobs = new BlobStore(stateFolder, database);
  const origins = new Origins(options.origin);

  const codex = new CodexAgent({ env: agentEnv, stateFolder, clientVersion: VERSION });
  const agents = new Agents([codex], { records, blobs, log });
  const devices = new Devices(database, records, () => origins.public);
  const courier = new Courier(records, blobs, agents, log);
  const alerts = new Alerts(records);
  const push = new Push(database, records, alerts, log);
  const handlers = {
    ...blockerHandlers(records, agents, courier),
    ...describeBridge(records, { demo: options.demo, homeFolder: agentEnv.HOME ?? homedir() }),
    ...cardHandlers(agents, blobs),
    ...controlHandlers(records, agents),
    ...devices.handlers,
    ...diagramHandlers(records, agents),
    ...drawingHandlers(records, blobs),
    ...fileHandlers(records, agents),
    ...messageHandlers(records, agents, courier),
    ...push.handlers,
    ...queueHandlers(records, agents, courier),
    ...sessionHandlers(records, agents),
    ...usageHandlers(records, agents),
    ...workspaceHandlers(records),
  };
  const dispatcher = new Dispatcher(database, records, handlers, log);
  const outboxes = new Outboxes(database, records, dispatcher);
  drainQueues(records, dispatcher);
  agents.on("ready", () => {
    dispatcher.recover().catch((error: unknown) => log("recovery failed", describeFault(error)));
  });

  const { webRoot } = options;
  const http = await createHttpServer({
    records,
    dispatcher,
    outboxes,
    devices,
    alerts,
    origins,
    agents,
    blobs,
    webRoot,
    log,
  });
  origins.port = await listenOnLoopback(http, options.port);
  agents.start(offerTools(dispatcher));
  blobs.sweep();
  const control = await listenForCli(stateFolder, dispatcher, log);

  return {
    origins,
    dispatcher,
    records,
    async close() {
      agents.close();
      alerts.close();
      blobs.close();
      push.close();
      for (const socket of http.websocketServer.clients) socket.terminate();
      await Promise.all([http.close(), control.close()]);
      database.close();
      unlock();
    },
  };
}
