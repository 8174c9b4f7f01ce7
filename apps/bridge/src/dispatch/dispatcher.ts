import { randomUUID } from "node:crypto";
import type { Log } from "@lapdesk/agents";
import { decide } from "@lapdesk/policy";
import {
  applyMutation,
  type Caller,
  type CommandName,
  commands,
  type InputOf,
  isCommandName,
  LapdeskError,
  type MutationName,
  type Outcome,
  type QueryName,
  type Surface,
  unwrap,
} from "@lapdesk/protocol";
import type { Database } from "better-sqlite3";
import { sha256 } from "../hash";
import type { RecordStore } from "../store/record-store";
import { ActionRunner } from "./action-runner";
import { parseOrRefuse, toFailure } from "./failure";
import type { Handlers, Query } from "./handlers";
import { Journal, type JournalEntry } from "./journal";
import { Ledger } from "./ledger";

export interface CommandRequest {
  caller: Caller;
  surface: Surface;
  name: string;
  input: unknown;
  /** Without one, an action can't be repeated safely. */
  actionId?: string;
}

interface Admitted {
  name: CommandName;
  input: unknown;
  entry: JournalEntry;
}

function subjectOf(input: unknown): string | null {
  const named = Object.entries(input as object).find(([field]) => field.endsWith("Id"));
  return typeof named?.[1] === "string" ? named[1] : null;
}

/** The only way that anything happens. Every transport hands its requests to this. */
export class Dispatcher {
  private readonly journal: Journal;
  private readonly runner: ActionRunner;
  private readonly handlers: Handlers;

  constructor(
    database: Database,
    private readonly records: RecordStore,
    featureHandlers: Omit<Handlers, "action.settle">,
    private readonly log: Log,
  ) {
    this.handlers = {
      ...featureHandlers,
      "action.settle": async ({ actionId }) => unwrap(await this.runner.settle(actionId)),
    };
    this.journal = new Journal(database);
    const ledger = new Ledger(database);
    this.runner = new ActionRunner({
      records,
      ledger,
      journal: this.journal,
      actions: this.handlers,
      log,
    });
  }

  /** Never rejects. */
  async dispatch(request: CommandRequest): Promise<Outcome> {
    try {
      const admitted = this.admit(request);
      const { name, input, entry } = admitted;
      switch (commands[name].kind) {
        case "query": {
          const query = this.handlers[name as QueryName] as Query<unknown, unknown>;
          return { ok: true, value: await query(input, request.caller) };
        }
        case "mutation":
          return this.mutate(admitted);
        case "action": {
          const actionId = request.actionId ?? randomUUID();
          return await this.runner.run(actionId, input, { ...entry, actionId });
        }
      }
    } catch (error) {
      return { ok: false, error: toFailure(error, this.log) };
    }
  }

  /**
   * Applies an entry of a device's outbox, within the caller's transaction. A refusal is returned.
   * A fault is thrown, so that the entry stays in the outbox.
   */
  dispatchMutation(request: CommandRequest): Outcome {
    try {
      const admitted = this.admit(request);
      if (commands[admitted.name].kind === "mutation") return this.mutate(admitted);
      throw new LapdeskError("bad_input", `${admitted.name} can't wait in an outbox.`);
    } catch (error) {
      if (!(error instanceof LapdeskError)) throw error;
      return { ok: false, error: toFailure(error, this.log) };
    }
  }

  /** Reconciles the actions that a crash or a lost agent left without an outcome. */
  recover(): Promise<void> {
    return this.runner.settleOpenIntents();
  }

  private admit({ caller, surface, name, input: given }: CommandRequest): Admitted {
    if (!isCommandName(name))
      throw new LapdeskError(
        "unknown_command",
        `There is no command named “${name.slice(0, 100)}”.`,
      );
    const command = commands[name];
    const input = parseOrRefuse(command.input, given ?? {});
    const decision = decide({
      caller,
      surface,
      command,
      sessionId: (input as { sessionId?: string }).sessionId,
    });
    const inputHash = sha256(JSON.stringify([name, input]));
    const entry = {
      caller,
      surface,
      command: name,
      actionId: null,
      subject: subjectOf(input),
      inputHash,
      decision,
    };
    if (decision.verdict === "allow") return { name, input, entry };
    this.journal.add(entry, { ok: false, error: { code: "denied", message: decision.reason } });
    throw new LapdeskError("denied", decision.reason);
  }

  private mutate({ name, input, entry }: Admitted): Outcome {
    const outcome: Outcome = { ok: true, value: {} };
    this.records.transact(() => {
      applyMutation(this.records, name as MutationName, input as InputOf<MutationName>);
      this.journal.add(entry, outcome);
    });
    return outcome;
  }
}
