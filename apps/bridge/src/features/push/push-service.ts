import type { PushAddress, PushPayload } from "@lapdesk/protocol";
import type { Database } from "better-sqlite3";

const TIMEOUT_MS = 10_000;
const TIME_TO_LIVE_SECONDS = 24 * 60 * 60;
/** Apple refuses a token that is renewed more than hourly. Each is valid for twelve hours. */
const TOKEN_REUSE_MS = 6 * 60 * 60_000;

export type PushResult =
  | { type: "sent" }
  | { type: "gone" | "refused"; problem: string }
  | { type: "busy"; problem: string; retryAfterMs: number };

interface VapidKeys {
  publicKey: string;
  privateKey: string;
}

/** Speaks Web Push. The library loads with the first use, so a bridge without push never holds it. */
export class PushService {
  private readonly tokens = new Map<string, { header: string; madeAt: number }>();

  constructor(private readonly database: Database) {}

  async readKeys(): Promise<VapidKeys> {
    const { generateVAPIDKeys } = await import("web-push");
    const stored = this.database
      .prepare<[], VapidKeys>(
        "SELECT public_key AS publicKey, private_key AS privateKey FROM push_keys",
      )
      .get();
    if (stored) return stored;
    const keys = generateVAPIDKeys();
    this.database.prepare("INSERT INTO push_keys VALUES (@publicKey, @privateKey)").run(keys);
    return keys;
  }

  async send(address: PushAddress, payload: PushPayload): Promise<PushResult> {
    const { encrypt } = await import("web-push");
    const headers = {
      authorization: await this.authorize(address.endpoint, payload.notification.navigate),
      "content-encoding": "aes128gcm",
      ttl: String(TIME_TO_LIVE_SECONDS),
      urgency: "high",
    };
    const { cipherText: body } = encrypt(
      address.keys.p256dh,
      address.keys.auth,
      JSON.stringify(payload),
      "aes128gcm",
    );
    const response = await fetch(address.endpoint, {
      method: "POST",
      headers,
      body: new Uint8Array(body),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => null);
    if (!response)
      return {
        type: "busy",
        problem: "The push service can't be reached from the Mac.",
        retryAfterMs: 0,
      };
    await response.body?.cancel();
    const { ok, status } = response;
    if (ok) return { type: "sent" };
    if (status === 404 || status === 410)
      return { type: "gone", problem: "The push service has dropped this device's address." };
    const problem = `The push service answered ${status}.`;
    if (status !== 429 && status < 500) return { type: "refused", problem };
    return {
      type: "busy",
      problem,
      retryAfterMs: 1000 * (Number(response.headers.get("retry-after")) || 0),
    };
  }

  private async authorize(endpoint: string, appUrl: string): Promise<string> {
    const audience = new URL(endpoint).origin;
    const known = this.tokens.get(audience);
    if (known && Date.now() - known.madeAt < TOKEN_REUSE_MS) return known.header;
    const [{ getVapidHeaders }, { publicKey, privateKey }] = await Promise.all([
      import("web-push"),
      this.readKeys(),
    ]);
    // Push services refuse a loopback address as the sender's contact.
    const subject = appUrl.startsWith("https:")
      ? new URL(appUrl).origin
      : "mailto:lapdesk@example.com";
    const header = getVapidHeaders(
      audience,
      subject,
      publicKey,
      privateKey,
      "aes128gcm",
    ).Authorization;
    this.tokens.set(audience, { header, madeAt: Date.now() });
    return header;
  }
}
