import {
  applyTranscriptEvent,
  hasCode,
  joinNewestPage,
  prependPage,
  type SessionId,
  type TranscriptEvent,
  type TranscriptPage,
} from "@lapdesk/protocol";
import { createStore, type StoreApi } from "zustand/vanilla";
import type { Commands } from "./commands";
import type { Connection } from "./connection";
import type { Database } from "./database";
import { describeError } from "./notices";
import type { Replica } from "./replica";

/** About a screenful, so that opening costs the same however long the session is. */
const NEWEST_PAGE_ITEMS = 12;
/** How far back to look for where a reader was, before starting afresh from the newest page. */
const CATCH_UP_PAGES = 5;
const SAVE_DELAY_MS = 300;
const MAX_STORED_OLDER_ITEMS = 150;

export interface TranscriptState {
  page: TranscriptPage | null;
  problem: string | null;
}

export interface TranscriptParts {
  database: Database;
  replica: Replica;
  connection: Connection;
  commands: Commands;
}

/** One session's transcript: the stored copy first, then the Mac's, then live events. */
export class Transcript {
  readonly state: StoreApi<TranscriptState> = createStore<TranscriptState>(() => ({
    page: null,
    problem: null,
  }));
  /** Where the reader left off, as a distance from the end. */
  scrollOffset = 0;
  /** Events heard while a page is on its way. They may be newer than it. */
  private overtaking: TranscriptEvent[] | null = null;
  private isStale = false;
  private isLoadingOlder = false;
  private newestPage: TranscriptPage | null = null;
  private isSaveDue = false;

  constructor(
    private readonly sessionId: SessionId,
    private readonly parts: TranscriptParts,
  ) {}

  /** Returns the function that closes it. */
  open(): () => void {
    const { connection, replica } = this.parts;
    const unwatch = connection.watch(this.sessionId, (event) => this.receive(event));
    if (!this.page) void this.showStored();
    const unsubscribe = replica.view.subscribe((now, before) => {
      const isNewlyListed =
        now.sessions.has(this.sessionId) && !before.sessions.has(this.sessionId);
      if (now.agents !== before.agents || isNewlyListed) void this.refresh();
    });
    return () => {
      unwatch();
      unsubscribe();
    };
  }

  async loadOlder(): Promise<void> {
    const cursor = this.page?.olderCursor;
    if (!cursor || this.isLoadingOlder) return;
    this.isLoadingOlder = true;
    try {
      const older = await this.parts.commands.query("transcript.page", {
        sessionId: this.sessionId,
        cursor,
      });
      if (this.page?.olderCursor === cursor) this.show(prependPage(this.page, older));
    } catch (error) {
      this.showProblem(error);
    } finally {
      this.isLoadingOlder = false;
    }
  }

  private get page(): TranscriptPage | null {
    return this.state.getState().page;
  }

  private async showStored(): Promise<void> {
    const page = await this.parts.database.transcripts.get(this.sessionId);
    if (page && !this.page) this.state.setState({ page });
  }

  private receive(event: TranscriptEvent): void {
    if (event.type === "stale") {
      void this.refresh();
      return;
    }
    this.overtaking?.push(event);
    if (this.page) this.show({ ...this.page, items: applyTranscriptEvent(this.page.items, event) });
  }

  private async refresh(): Promise<void> {
    this.isStale = true;
    if (this.overtaking) return;
    while (this.isStale) {
      this.isStale = false;
      this.overtaking = [];
      try {
        const fetched = await this.fetchUntilJoined();
        const page = (this.page && joinNewestPage(this.page, fetched)) ?? fetched;
        this.show({ ...page, items: this.overtaking.reduce(applyTranscriptEvent, page.items) });
      } catch (error) {
        this.showProblem(error);
      }
    }
    this.overtaking = null;
  }

  private async fetchUntilJoined(): Promise<TranscriptPage> {
    const { sessionId } = this;
    const { commands } = this.parts;
    let fetched = await commands.query("transcript.page", { sessionId, limit: NEWEST_PAGE_ITEMS });
    this.newestPage = fetched;
    for (let count = 0; count < CATCH_UP_PAGES; count++) {
      const reachesKnown = fetched.items.some(({ id }) => id === this.page?.items[0]?.id);
      if (!this.page || !fetched.olderCursor || reachesKnown || joinNewestPage(this.page, fetched))
        break;
      fetched = prependPage(
        fetched,
        await commands.query("transcript.page", { sessionId, cursor: fetched.olderCursor }),
      );
    }
    return fetched;
  }

  private show(page: TranscriptPage): void {
    this.state.setState({ page, problem: null });
    if (this.isSaveDue) return;
    this.isSaveDue = true;
    setTimeout(() => {
      this.isSaveDue = false;
      void this.parts.database.transcripts.put(this.worthStoring(), this.sessionId);
    }, SAVE_DELAY_MS);
  }

  /** All that was read, unless that would make streaming or opening slow. */
  private worthStoring(): TranscriptPage {
    const page = this.page as TranscriptPage;
    const { newestPage } = this;
    const start = page.items.findIndex(({ id }) => id === newestPage?.items[0]?.id);
    if (!newestPage || start < MAX_STORED_OLDER_ITEMS) return page;
    return { items: page.items.slice(start), olderCursor: newestPage.olderCursor };
  }

  private showProblem(error: unknown): void {
    // Being offline, or without an agent, is already said at the top of the screen.
    if (!hasCode(error, "unreachable", "agent_unavailable", "outcome_unknown"))
      this.state.setState({ problem: describeError(error) });
  }
}
