import "./ui/tokens.css";
import "./ui/base.css";
import { createRoot } from "react-dom/client";
import { openClient } from "./data/client";
import { ClientContext } from "./data/hooks";
import { describeError } from "./data/notices";
import { App } from "./shell/App";
import { announceNewDevices, reconnectOnReturn } from "./shell/lifecycle";
import { watchForUpdates } from "./shell/updates";
import { followVisualViewport } from "./shell/viewport";
import { Empty } from "./ui/Empty";
import { guardMovingTargets } from "./ui/steady-taps";

const container = document.querySelector("#root") as HTMLElement;
const root = createRoot(container);

async function start(): Promise<void> {
  const client = await openClient(location.origin);
  root.render(
    <ClientContext value={client}>
      <App />
    </ClientContext>,
  );
  addEventListener("unhandledrejection", (event) => client.notices.report(event.reason));
  followVisualViewport();
  guardMovingTargets(container);
  reconnectOnReturn(client);
  announceNewDevices(client);
  watchForUpdates(client);
}

start().catch((error: unknown) => {
  root.render(<Empty title="Lapdesk can't open its storage">{describeError(error)}</Empty>);
});
