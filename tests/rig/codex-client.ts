import { join } from "node:path";
import { CodexRpc } from "../../packages/agents/src/codex/rpc";

/** A second client of the rig's Codex server, as the terminal is. */
export function connectToCodex(
  rig,
  socket = join(rig.env.CODEX_HOME, "app-server-control/app-server-control.sock"),
) {
  return CodexRpc.open(socket, "0");
}
