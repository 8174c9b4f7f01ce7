import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@lapdesk/protocol";
import type { AgentState } from "../agent";
import { CodexLauncher, CodexProblem, type CodexSetup } from "./launcher";
import { findLacks } from "./methods";
import type { CodexRpc } from "./rpc";

export const SIGNED_OUT = "Codex is signed out. Run `codex login` on the Mac.";

export async function isSignedOut(rpc: CodexRpc): Promise<boolean> {
  const reply = await rpc.call<{ account: object | null; requiresOpenaiAuth: boolean }>(
    "account/read",
    {},
  );
  return reply.requiresOpenaiAuth && !reply.account;
}

/** Looks at Codex once, and leaves no server behind that was not there. */
export async function inspectCodex({
  env,
  clientVersion,
}: Omit<CodexSetup, "stateFolder">): Promise<AgentState> {
  const stateFolder = mkdtempSync(join(tmpdir(), "lapdesk-"));
  const launcher = new CodexLauncher({ env, clientVersion, stateFolder });
  let rpc: CodexRpc | undefined;
  try {
    rpc = await launcher.joinOrStart();
    const found = { version: rpc.version, lacks: await findLacks(rpc) };
    return (await isSignedOut(rpc))
      ? { ...found, state: "signed_out", problem: SIGNED_OUT }
      : { ...found, state: "ready", problem: null };
  } catch (error) {
    return {
      state: error instanceof CodexProblem ? error.state : "down",
      problem: messageOf(error),
      version: null,
      lacks: [],
    };
  } finally {
    rpc?.close();
    await launcher.stopOwnServer();
    rmSync(stateFolder, { recursive: true });
  }
}
