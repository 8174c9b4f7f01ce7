import type { Outcome } from "@lapdesk/protocol";
import type { Database, Statement } from "better-sqlite3";
import type { Intent, Target } from "./handlers";

export interface LedgerEntry extends Intent {
  /** Empty for an id that was settled before any action arrived with it. */
  command: string;
  inputHash: string;
  /** Null while the effect may or may not have happened. */
  outcome: Outcome | null;
}

type Row = Omit<LedgerEntry, "target" | "outcome"> & {
  target: string | null;
  outcome: string | null;
};

/** Every action by its id: the intent before its effect, and the outcome after. */
export class Ledger {
  private readonly select: Statement<[string], Row>;
  private readonly upsert: Statement<[Row]>;

  constructor(private readonly database: Database) {
    this.select = database.prepare(
      "SELECT id, command, input_hash AS inputHash, target, outcome, at FROM ledger WHERE id = ?",
    );
    this.upsert = database.prepare(
      "INSERT OR REPLACE INTO ledger VALUES (@id, @command, @inputHash, @target, @outcome, @at)",
    );
  }

  find(id: string): LedgerEntry | undefined {
    const row = this.select.get(id);
    return (
      row && {
        ...row,
        target: JSON.parse(row.target ?? "{}") as Target,
        outcome: JSON.parse(row.outcome ?? "null") as Outcome | null,
      }
    );
  }

  write({ target, outcome, ...entry }: LedgerEntry): void {
    this.upsert.run({
      ...entry,
      target: JSON.stringify(target),
      outcome: outcome && JSON.stringify(outcome),
    });
  }

  listOpenIds(): string[] {
    return this.database
      .prepare("SELECT id FROM ledger WHERE outcome IS NULL ORDER BY at")
      .pluck()
      .all() as string[];
  }
}
