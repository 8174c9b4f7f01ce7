import { CodexLauncher, CodexProblem, type CodexSetup } from "./launcher";
import type { CodexRpc } from "./rpc";

export const SIGNED_OUT = "Codex is signed out. Run `codex login` on the Mac.";

export async function isSignedOut(rpc: CodexRpc): Promise<boolean> {
  const reply = await rpc.call<{ account: object | null; requiresOpenaiAuth: boolean }>(
    "account/read",
    {},
  );
  return reply.requiresOpenaiAuth && !reply.account;
}

/** Why Codex can't be used right now, or null when it can. */
export async function findCodexProblem(setup: CodexSetup): Promise<string | null> {
  const launcher = new CodexLauncher(setup);
  try {
    const rpc = await launcher.joinOrStart();
    if (!(await isSignedOut(rpc).finally(() => rpc.close()))) return null;
    launcher.stopOwnServer();
    return SIGNED_OUT;
  } catch (error) {
    launcher.stopOwnServer();
    if (error instanceof CodexProblem) return error.message;
    throw error;
  }
}
