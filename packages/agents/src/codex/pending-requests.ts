import { type Answer, type BlockerId, isAgentWaiting, LapdeskError } from "@lapdesk/protocol";
import type { AgentHost } from "../agent";
import type { LiveTurns } from "./live-turns";
import { describeRequest, toBlockerId, toReply } from "./requests";
import type { CodexRpc } from "./rpc";
import type { RequestId, ServerRequest } from "./wire";

const CONFIRMATION_TIMEOUT_MS = 10_000;

interface Pending {
  request: ServerRequest;
  /** Set once Lapdesk has replied. */
  onResolved?: () => void;
}

/** The requests that Codex is waiting on, as blockers. */
export class PendingRequests {
  private readonly pending = new Map<BlockerId, Pending>();

  constructor(
    private readonly rpc: CodexRpc,
    private readonly host: AgentHost,
    private readonly turns: LiveTurns,
  ) {}

  has(id: BlockerId): boolean {
    return this.pending.has(id);
  }

  receive(serverRequest: ServerRequest): void {
    const { threadId: sessionId, turnId, itemId } = serverRequest.params;
    const request = describeRequest(serverRequest, this.turns.patch(sessionId, itemId ?? ""));
    const id = toBlockerId(sessionId, turnId, itemId, serverRequest.id);
    if (!request || this.pending.has(id)) return;
    this.pending.set(id, { request: serverRequest });
    this.host.raise({ id, sessionId, createdAt: Date.now(), request });
  }

  /** Resolves when Codex confirms that the request is closed. */
  answer(id: BlockerId, answer: Answer): Promise<void> {
    const pending = this.pending.get(id);
    if (!pending || pending.onResolved) {
      throw new LapdeskError("already_settled", "That was already answered or withdrawn.");
    }
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        pending.onResolved = undefined;
        reject(new LapdeskError("outcome_unknown", "Codex did not confirm the answer."));
      };
      const timer = setTimeout(giveUp, CONFIRMATION_TIMEOUT_MS).unref();
      pending.onResolved = () => {
        clearTimeout(timer);
        resolve();
      };
      this.rpc.reply(pending.request.id, toReply(pending.request, answer));
    });
  }

  resolved(requestId: RequestId): void {
    this.withdrawWhere((request) => request.id === requestId);
  }

  withdrawTurn(turnId: string): void {
    this.withdrawWhere((request) => request.params.turnId === turnId);
  }

  /** Closes stored blockers that were settled while the bridge was away. */
  withdrawOrphans(): void {
    for (const { id, request } of this.host.listBlockers()) {
      if (isAgentWaiting(request) && !this.pending.has(id)) this.host.withdraw(id);
    }
  }

  private withdrawWhere(matches: (request: ServerRequest) => boolean): void {
    for (const [id, { request, onResolved }] of this.pending) {
      if (!matches(request)) continue;
      this.pending.delete(id);
      this.host.withdraw(id);
      onResolved?.();
    }
  }
}
