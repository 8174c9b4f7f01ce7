import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "@lapdesk/protocol";
import type { AgentState } from "../agent";
import { findProgram } from "../environment";
import { headline } from "../text";
import { CodexRpc } from "./rpc";

const START_TIMEOUT_MS = 20_000;
const START_POLL_MS = 25;

export interface CodexSetup {
  /** The environment that Codex runs in. It also says where Codex and its home are. */
  env: NodeJS.ProcessEnv;
  /** Where to keep the id and the start-up errors of a server that Lapdesk starts. */
  stateFolder: string;
  clientVersion: string;
}

/** Codex can't be used, for a reason that a person can act on. */
export class CodexProblem extends Error {
  constructor(
    readonly state: AgentState["state"],
    message: string,
  ) {
    super(message);
  }
}

export function codexHome(env: NodeJS.ProcessEnv): string {
  return resolve(env.CODEX_HOME || join(env.HOME ?? homedir(), ".codex"));
}

export function findCodex(env: NodeJS.ProcessEnv): string | undefined {
  return findProgram(env.LAPDESK_CODEX || "codex", env);
}

/** Joins Codex's shared app-server, and starts it when none is running. */
export class CodexLauncher {
  private child: ChildProcess | null = null;

  constructor(private readonly setup: CodexSetup) {}

  /** Null when no server is listening. */
  async join(): Promise<CodexRpc | null> {
    const socket = join(codexHome(this.setup.env), "app-server-control", "app-server-control.sock");
    return CodexRpc.open(socket, this.setup.clientVersion).catch(() => null);
  }

  async joinOrStart(signal?: AbortSignal): Promise<CodexRpc> {
    const running = await this.join();
    if (running) return running;

    signal?.throwIfAborted();
    if (!this.child) this.spawnServer();
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (Date.now() < deadline) {
      await sleep(START_POLL_MS, undefined, { signal });
      // Ours also exits when another client's server won the race, so look once more.
      const exited = !this.child;
      const rpc = await this.join();
      if (rpc) return rpc;
      if (exited) throw new CodexProblem("down", `Codex did not start: ${this.lastWords()}`);
    }
    throw new CodexProblem("down", "Codex started, but does not answer.");
  }

  /** Ends the server only if this process started it. */
  async stopOwnServer(): Promise<void> {
    const { child } = this;
    child?.ref();
    if (child?.kill()) await once(child, "exit");
  }

  private get logPath(): string {
    return join(this.setup.stateFolder, "codex-server.log");
  }

  private spawnServer(): void {
    const { env, stateFolder } = this.setup;
    const program = findCodex(env);
    if (!program) {
      throw new CodexProblem(
        "missing",
        env.LAPDESK_CODEX
          ? `LAPDESK_CODEX names ${env.LAPDESK_CODEX}, which is not a program.`
          : "Codex is not installed. Install it with `npm install -g @openai/codex`.",
      );
    }
    const log = openSync(this.logPath, "w", 0o600);
    // Detached, so that turns outlive the bridge. Its logging is off, since that quotes prompts.
    const child = spawn(program, ["app-server", "--listen", "unix://"], {
      env: { ...env, RUST_LOG: env.RUST_LOG ?? "off" },
      cwd: env.HOME,
      detached: true,
      stdio: ["ignore", "ignore", log],
    });
    closeSync(log);
    child.unref();
    this.child = child;
    child.once("exit", () => (this.child = null));
    child.once("error", (error) => {
      this.child = null;
      writeFileSync(this.logPath, messageOf(error));
    });
    if (child.pid) writeFileSync(join(stateFolder, "codex-server.pid"), String(child.pid));
  }

  private lastWords(): string {
    const lines = stripVTControlCharacters(readFileSync(this.logPath, "utf8")).trim().split("\n");
    const telling = lines.findLast((line) => /^error/i.test(line)) ?? lines.at(-1) ?? "";
    return headline(telling) || "it exited without saying why.";
  }
}
