import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LapdeskError, messageOf } from "@lapdesk/protocol";
import type { AgentHost, AgentState } from "../agent";
import { codexHome, CodexLauncher, CodexProblem, type CodexSetup } from "./launcher";
import { CodexLink } from "./link";
import { findLacks } from "./methods";
import { isSignedOut, SIGNED_OUT } from "./probe";
import type { CodexRpc } from "./rpc";

/** Codex's own daemon restarts to update itself. Give it the first chance to come back. */
const RESTART_GRACE_MS = 750;
const RETRY_MS: Partial<Record<AgentState["state"], number>> = { missing: 2000, down: 5000 };
const SIGN_IN_POLL_MS = 1000;

/** Keeps a link to Codex alive, and says in plain words when there is none. */
export class CodexSupervisor {
  private readonly launcher: CodexLauncher;
  private readonly stopping = new AbortController();
  private link: CodexLink | null = null;
  private state: AgentState = { state: "starting", problem: null, version: null, lacks: [] };
  private attempt: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly setup: CodexSetup,
    private readonly host: AgentHost,
  ) {
    this.launcher = new CodexLauncher(setup);
    this.report("starting", null);
    void this.keepConnected();
  }

  /** Waits out the first connection. After that, an absent Codex fails at once. */
  async current(): Promise<CodexLink> {
    if (this.state.state === "starting") await this.attempt.catch(() => {});
    if (this.link) return this.link;
    throw new LapdeskError("agent_unavailable", this.state.problem ?? "Codex is starting.");
  }

  async signedIn(): Promise<CodexLink> {
    const link = await this.current();
    if (this.state.state !== "signed_out") return link;
    throw new LapdeskError("agent_unavailable", this.state.problem ?? SIGNED_OUT);
  }

  close(): void {
    this.stopping.abort();
    this.link?.close();
    unwatchFile(this.signInFile, this.onSignInChange);
    // Left running, it would stay signed out after the user signs in.
    if (this.state.state === "signed_out") void this.launcher.stopOwnServer();
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      let pause = RESTART_GRACE_MS;
      try {
        const attempt = this.connect();
        this.attempt = attempt;
        await (
          await attempt
        ).closed;
        this.lose("down", "Codex stopped. Lapdesk is starting it again.");
      } catch (error) {
        const state = error instanceof CodexProblem ? error.state : "down";
        this.lose(state, messageOf(error));
        pause = RETRY_MS[state] ?? pause;
      }
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  }

  private async connect(): Promise<CodexRpc> {
    const rpc = await this.launcher.joinOrStart(this.stopping.signal);
    const link = new CodexLink(rpc, this.host, codexHome(this.setup.env), () =>
      this.checkAccount(rpc),
    );
    try {
      this.stopping.signal.throwIfAborted();
      this.state.lacks = await findLacks(rpc);
      await link.start();
      this.stopping.signal.throwIfAborted();
      this.link = link;
      this.state.version = rpc.version;
      await this.checkAccount(rpc);
    } catch (error) {
      link.close();
      throw error;
    }
    return rpc;
  }

  private async checkAccount(rpc: CodexRpc): Promise<void> {
    const signedOut = await isSignedOut(rpc);
    unwatchFile(this.signInFile, this.onSignInChange);
    if (signedOut) watchFile(this.signInFile, { interval: SIGN_IN_POLL_MS }, this.onSignInChange);
    this.report(signedOut ? "signed_out" : "ready", signedOut ? SIGNED_OUT : null);
  }

  private get signInFile(): string {
    return join(codexHome(this.setup.env), "auth.json");
  }

  /** A running server never rereads its sign-in, so it has to be restarted. */
  private readonly onSignInChange = (file: { size: number }): void => {
    if (file.size === 0) return;
    this.report(
      "signed_out",
      "Codex's server started before you signed in. Run `codex app-server daemon restart` on the Mac.",
    );
    void this.launcher.stopOwnServer();
  };

  private lose(state: AgentState["state"], problem: string): void {
    if (this.stopping.signal.aborted) return;
    this.link?.close();
    this.link = null;
    this.report(state, problem);
  }

  private report(state: AgentState["state"], problem: string | null): void {
    this.state = { ...this.state, state, problem };
    try {
      this.host.setState(this.state);
    } catch (error) {
      // A full disk must not end the loop that brings Codex back.
      this.host.log("state not stored", { code: (error as NodeJS.ErrnoException).code });
    }
  }
}
