import type { Decision } from "@lapdesk/policy";
import type { Caller, Outcome, Surface } from "@lapdesk/protocol";
import type { Database, Statement } from "better-sqlite3";

export interface JournalEntry {
  caller: Caller;
  surface: Surface;
  command: string;
  actionId: string | null;
  /** The id of what it was done to. */
  subject: string | null;
  inputHash: string;
  decision: Decision;
}

function resultOf(outcome: Outcome | null): string {
  if (!outcome) return "begun";
  return outcome.ok ? "done" : outcome.error.code;
}

/** Who did what, from which device, and why policy let them. Ids and hashes, no prompts. */
export class Journal {
  private readonly insert: Statement<[object]>;
  private readonly setResult: Statement<[string, string]>;

  constructor(database: Database) {
    this.insert = database.prepare(
      `INSERT INTO journal VALUES (NULL, @at, @role, @deviceId, @surface, @command, @actionId,
        @subject, @inputHash, @verdict, @reason, @result)`,
    );
    this.setResult = database.prepare(
      "UPDATE journal SET result = ? WHERE action_id = ? AND result = 'begun'",
    );
  }

  /** A null outcome is an effect that is about to happen. */
  add({ caller, decision, ...entry }: JournalEntry, outcome: Outcome | null): void {
    this.insert.run({
      ...entry,
      ...caller,
      ...decision,
      at: Date.now(),
      result: resultOf(outcome),
    });
  }

  conclude(actionId: string, outcome: Outcome): void {
    this.setResult.run(resultOf(outcome), actionId);
  }
}
