import type { Caller, Failure } from "@lapdesk/protocol";
import type { Database, Statement } from "better-sqlite3";
import type { Dispatcher } from "../../dispatch/dispatcher";
import type { RecordStore } from "../../store/record-store";

interface PushedMutation {
  sequence: number;
  name: string;
  input: unknown;
}

/** Takes in devices' outboxes, applying each numbered mutation once. */
export class Outboxes {
  private readonly select: Statement<[string], number>;
  private readonly upsert: Statement<[string, number]>;

  constructor(
    database: Database,
    private readonly records: RecordStore,
    private readonly dispatcher: Dispatcher,
  ) {
    this.select = database
      .prepare<[string], number>("SELECT sequence FROM mutation_counters WHERE device_id = ?")
      .pluck();
    this.upsert = database.prepare("INSERT OR REPLACE INTO mutation_counters VALUES (?, ?)");
  }

  acknowledged(deviceId: string): number {
    return this.select.get(deviceId) ?? 0;
  }

  /** Returns the refusals. They move the counter too, so one bad mutation can't jam the rest. */
  push(deviceId: string, mutations: PushedMutation[]): Failure[] {
    const caller: Caller = { role: "owner", deviceId };
    return this.records.transact(() =>
      mutations.flatMap(({ sequence, name, input }) => {
        if (sequence <= this.acknowledged(deviceId)) return [];
        const outcome = this.dispatcher.dispatchMutation({
          caller,
          surface: "socket",
          name,
          input,
        });
        this.upsert.run(deviceId, sequence);
        return outcome.ok ? [] : [outcome.error];
      }),
    );
  }
}
