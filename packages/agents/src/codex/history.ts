import {
  LapdeskError,
  type SessionId,
  type TranscriptItem,
  type TranscriptPage,
} from "@lapdesk/protocol";
import * as z from "zod";
import type { AgentHost } from "../agent";
import { toEnding, toTranscriptItem } from "./items";
import { CodexRefusal, type CodexRpc, isRefusal, METHOD_NOT_FOUND } from "./rpc";
import type { Item, Listing, Turn } from "./wire";

/** A thread whose first turn has not reached the disk. */
const NO_HISTORY_YET = /not materialized|before first user message|is empty/;
const ITEMS_PER_TURN = 4;
const MAX_ITEMS_READ_BACK = 2000;

const Cursor = z.object({
  items: z.string().nullable(),
  turns: z.string().nullable(),
  /** The turn that the newer page began in. Its ending has been shown. */
  openTurnId: z.string().nullable(),
});
type Cursor = z.infer<typeof Cursor>;

const NEWEST: Cursor = { items: null, turns: null, openTurnId: null };

interface Entry {
  turnId: string;
  item: Item;
}

interface Slice {
  /** Newest first. */
  entries: Entry[];
  turns: Turn[];
  next: Cursor | null;
}

function parseCursor(text: string): Cursor {
  try {
    return Cursor.parse(JSON.parse(text));
  } catch {
    throw new LapdeskError("bad_input", "That cursor did not come from this transcript.");
  }
}

/** Reads stored transcripts without resuming them, so that reading takes no lock. */
export class History {
  constructor(
    private readonly rpc: CodexRpc,
    private readonly host: AgentHost,
  ) {}

  async readPage(threadId: SessionId, limit: number, cursorText?: string): Promise<TranscriptPage> {
    const cursor = cursorText ? parseCursor(cursorText) : NEWEST;
    const { entries, turns, next } = await this.readSlice(threadId, limit, cursor);
    const items: TranscriptItem[] = [];
    let newerTurnId = cursor.openTurnId;
    for (const { turnId, item } of entries) {
      const turn = turnId === newerTurnId ? undefined : turns.find(({ id }) => id === turnId);
      const ending = turn && toEnding(turn);
      if (ending) items.push(ending);
      items.push(toTranscriptItem(item, false, this.host));
      newerTurnId = turnId;
    }
    return { items: items.toReversed(), olderCursor: next && JSON.stringify(next) };
  }

  /** The newest turn, and the newest items, newest first. */
  async readTail(threadId: SessionId, limit: number): Promise<{ turn?: Turn; items: Item[] }> {
    const { entries, turns } = await this.readSlice(threadId, limit, NEWEST);
    return { turn: turns[0], items: entries.map((entry) => entry.item) };
  }

  /** The newest items, newest first, at least back to one that matches. */
  async readBackTo(threadId: SessionId, matches: (item: Item) => boolean): Promise<Item[]> {
    const items: Item[] = [];
    for (
      let cursor: Cursor | null = NEWEST;
      cursor && items.length < MAX_ITEMS_READ_BACK && !items.some(matches);
    ) {
      const { entries, next }: Slice = await this.readSlice(threadId, 100, cursor);
      items.push(...entries.map(({ item }) => item));
      cursor = next;
    }
    return items;
  }

  async hasMessage(threadId: SessionId, messageId: string, sentAt: number): Promise<boolean> {
    for (let cursor: Cursor | null = NEWEST; cursor;) {
      const { entries, turns, next }: Slice = await this.readSlice(threadId, 100, cursor);
      if (entries.some(({ item }) => "clientId" in item && item.clientId === messageId))
        return true;
      const endedAt = turns.find(({ id }) => id === entries.at(-1)?.turnId)?.completedAt;
      cursor = endedAt && (endedAt + 1) * 1000 < sentAt ? null : next;
    }
    return false;
  }

  private async readSlice(threadId: SessionId, limit: number, cursor: Cursor): Promise<Slice> {
    try {
      return await this.readItems(threadId, limit, cursor).catch((error: unknown) => {
        const isOlderFormat = error instanceof CodexRefusal && error.rpcCode === METHOD_NOT_FOUND;
        if (!isOlderFormat) throw error;
        return this.readWholeTurns(threadId, limit, cursor);
      });
    } catch (error) {
      if (isRefusal(error, NO_HISTORY_YET)) return { entries: [], turns: [], next: null };
      throw error;
    }
  }

  /** Pages by item, since one turn can hold thousands. Turns are read only for how they ended. */
  private async readItems(threadId: SessionId, limit: number, cursor: Cursor): Promise<Slice> {
    const params = { threadId, limit, sortDirection: "desc" };
    const page = await this.rpc.call<Listing<Entry>>("thread/items/list", {
      ...params,
      cursor: cursor.items,
    });
    const turnIds = new Set(page.data.map((entry) => entry.turnId));
    const openTurnId = page.data.at(-1)?.turnId ?? null;
    const turns: Turn[] = [];
    let turnsCursor = cursor.turns;
    for (;;) {
      const listed = await this.rpc.call<Listing<Turn>>("thread/turns/list", {
        ...params,
        limit: Math.min(turnIds.size + 1, 100),
        itemsView: "notLoaded",
        cursor: turnsCursor,
      });
      turns.push(...listed.data);
      if (!listed.nextCursor || !openTurnId || listed.data.some(({ id }) => id === openTurnId))
        break;
      turnsCursor = listed.nextCursor;
    }
    const next = page.nextCursor
      ? { items: page.nextCursor, turns: turnsCursor, openTurnId }
      : null;
    return { entries: page.data, turns, next };
  }

  /** Threads that an older Codex wrote can be paged only by turn. */
  private async readWholeTurns(threadId: SessionId, limit: number, cursor: Cursor): Promise<Slice> {
    const { data: turns, nextCursor } = await this.rpc.call<Listing<Turn>>("thread/turns/list", {
      threadId,
      limit: Math.ceil(limit / ITEMS_PER_TURN),
      itemsView: "full",
      cursor: cursor.turns,
    });
    return {
      entries: turns.flatMap(({ id, items }) =>
        items.toReversed().map((item) => ({ turnId: id, item })),
      ),
      turns,
      next: nextCursor ? { ...NEWEST, turns: nextCursor } : null,
    };
  }
}
