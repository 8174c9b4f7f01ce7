import {
  type BridgeFrame,
  type Cursor,
  type DeviceFrame,
  type Failure,
  LapdeskError,
  PROTOCOL_VERSION,
} from "@lapdesk/protocol";
import { readValue, request } from "./http";

const PING_EVERY_MS = 25_000;
/** A tunnel can take this long to wake. */
const SILENCE_LIMIT_MS = 8000;

export interface SocketEnding {
  /** The bridge's reason, when it gave one. */
  refusal: Failure | null;
  /** The Mac gave a ticket over HTTP, and yet no frame came. */
  isBlocked: boolean;
}

export interface SocketOptions {
  origin: string;
  credential: string;
  cursor: Cursor | null;
  onFrame(frame: BridgeFrame): void;
  onEnd(ending: SocketEnding): void;
}

/** One WebSocket, from its ticket to its end. Only unanswered frames mark it dead, not its own word. */
export class BridgeSocket {
  private readonly socket: WebSocket;
  private readonly ended = new AbortController();
  private readonly pinger = setInterval(() => this.ping(), PING_EVERY_MS);
  private deadline: ReturnType<typeof setTimeout> | undefined;
  private refusal: Failure | null = null;
  private progress: "none" | "ticket" | "frames" = "none";

  constructor(private readonly options: SocketOptions) {
    this.socket = new WebSocket(`${options.origin.replace("http", "ws")}/api/socket`);
    this.socket.addEventListener("message", ({ data }: MessageEvent<string>) => this.receive(data));
    // The close that follows says all there is to say.
    this.socket.addEventListener("error", () => {});
    this.expectReply();
    this.greet().catch((error: unknown) => {
      if (error instanceof LapdeskError) this.refusal = error;
      this.end();
    });
  }

  send(frame: DeviceFrame): void {
    this.socket.send(JSON.stringify(frame));
  }

  ping(): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.send({ type: "ping" });
    this.expectReply();
  }

  /** Closes without reporting. */
  close(): void {
    this.ended.abort();
    clearInterval(this.pinger);
    clearTimeout(this.deadline);
    this.socket.close();
  }

  private async greet(): Promise<void> {
    const { origin, credential, cursor } = this.options;
    const { signal } = this.ended;
    const opened = new Promise<void>((resolve) =>
      this.socket.addEventListener("open", () => resolve()),
    );
    const closed = new Promise<void>((resolve) =>
      this.socket.addEventListener("close", () => resolve()),
    );
    // Fetched while the socket opens, which saves a round trip.
    const { ticket } = await readValue<{ ticket: string }>(
      request(`${origin}/api/ticket`, credential, { method: "POST", signal }),
    );
    this.progress = "ticket";
    await Promise.race([opened, closed]);
    if (this.socket.readyState === WebSocket.OPEN)
      this.send({ type: "hello", protocol: PROTOCOL_VERSION, ticket, cursor });
    await closed;
    this.end();
  }

  private receive(data: string): void {
    if (this.ended.signal.aborted) return;
    clearTimeout(this.deadline);
    this.deadline = undefined;
    this.progress = "frames";
    const frame = JSON.parse(data) as BridgeFrame;
    this.refusal = frame.type === "error" ? frame.error : null;
    this.options.onFrame(frame);
  }

  private expectReply(): void {
    this.deadline ??= setTimeout(() => this.end(), SILENCE_LIMIT_MS);
  }

  private end(): void {
    if (this.ended.signal.aborted) return;
    this.close();
    this.options.onEnd({ refusal: this.refusal, isBlocked: this.progress === "ticket" });
  }
}
