import "../ui/tokens.css";
import "../ui/base.css";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import type { Client } from "../data/client";
import { ClientContext } from "../data/hooks";
import { describeError } from "../data/notices";
import { answerAlerts, recheckPush } from "../features/push";
import { Empty } from "../ui/Empty";
import { guardMovingTargets } from "../ui/steady-taps";
import { App } from "./App";
import { followPreferences } from "./appearance";
import { startChores } from "./chores";
import { announceNewDevices, reconnectOnReturn } from "./lifecycle";
import { watchForUpdates } from "./updates";
import { followVisualViewport } from "./viewport";

const container = document.querySelector("#root") as HTMLElement;
const root = createRoot(container);

function startServices(client: Client): void {
  reconnectOnReturn(client);
  client.connection.replaceSocket();
  followVisualViewport();
  guardMovingTargets(container);
  announceNewDevices(client);
  watchForUpdates(client);
  answerAlerts(client);
  startChores(client);
  recheckPush(client);
}

function start(client: Client): void {
  followPreferences(client);
  // What is stored shows first, in this very task. Everything else can follow it.
  flushSync(() =>
    root.render(
      <ClientContext value={client}>
        <App />
      </ClientContext>,
    ),
  );
  addEventListener("unhandledrejection", (event) => client.notices.report(event.reason));
  requestAnimationFrame(() => setTimeout(() => startServices(client)));
}

export function launch(opening: Promise<Client>): void {
  opening.then(start, (error: unknown) => {
    root.render(<Empty title="Lapdesk can't open its storage">{describeError(error)}</Empty>);
  });
}
