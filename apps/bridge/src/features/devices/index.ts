import { randomBytes } from "node:crypto";
import {
  type Device,
  INVITATION_LIFETIME_MS,
  LapdeskError,
  type Pairing,
  type PairRequest,
  TICKET_LIFETIME_MS,
} from "@lapdesk/protocol";
import type { Database } from "better-sqlite3";
import type { HandlersOf } from "../../dispatch/handlers";
import { randomToken, sha256 } from "../../hash";
import type { RecordStore } from "../../store/record-store";
import { OneUseTokens } from "./one-use-tokens";

/** Pairs devices, and tells who is calling. */
export class Devices {
  private readonly invitations = new OneUseTokens<true>(INVITATION_LIFETIME_MS);
  private readonly tickets = new OneUseTokens<string>(TICKET_LIFETIME_MS);

  constructor(
    private readonly database: Database,
    private readonly records: RecordStore,
    private readonly publicOrigin: () => string,
  ) {}

  readonly handlers: HandlersOf<"device"> = {
    "device.invite": () => {
      const { token, expiresAt } = this.invitations.issue(true);
      return { url: `${this.publicOrigin()}/#pair=${token}`, expiresAt };
    },
    "device.list": () => ({
      devices: this.records.list("devices").toSorted((a, b) => a.pairedAt - b.pairedAt),
    }),
    "device.revoke": ({ deviceId }) => {
      if (!this.records.get("devices", deviceId)) {
        throw new LapdeskError("not_found", `No paired device has the id ${deviceId}.`);
      }
      this.database.prepare("DELETE FROM credentials WHERE device_id = ?").run(deviceId);
      this.database.prepare("DELETE FROM push_subscriptions WHERE device_id = ?").run(deviceId);
      this.records.remove("devices", deviceId);
      return {};
    },
  };

  pair({ invitation, name }: PairRequest, origin: string): Pairing {
    if (!this.invitations.spend(invitation)) {
      throw new LapdeskError(
        "invitation_invalid",
        "This pairing link was already used, or is over five minutes old.",
      );
    }
    const deviceId = randomBytes(4).toString("hex");
    const credential = randomToken(32);
    this.records.transact(() => {
      this.database
        .prepare("INSERT INTO credentials VALUES (?, ?)")
        .run(deviceId, sha256(credential));
      this.records.put("devices", { id: deviceId, name, origin, pairedAt: Date.now() });
    });
    return { deviceId, credential };
  }

  authenticate(credential: string, origin: string): Device {
    const select = this.database.prepare<[string], string>(
      "SELECT device_id FROM credentials WHERE hash = ?",
    );
    return this.findAt(select.pluck().get(sha256(credential)), origin);
  }

  /** A socket can't carry a header, and a credential must not be in a URL or linger in a frame. */
  issueTicket(device: Device): string {
    return this.tickets.issue(device.id).token;
  }

  spendTicket(ticket: string, origin: string): Device {
    const deviceId = this.tickets.spend(ticket);
    if (!deviceId)
      throw new LapdeskError(
        "ticket_invalid",
        "That ticket was already used, or is over 30 seconds old.",
      );
    return this.findAt(deviceId, origin);
  }

  private findAt(deviceId: string | undefined, origin: string): Device {
    const device = deviceId === undefined ? undefined : this.records.get("devices", deviceId);
    if (device?.origin === origin) return device;
    throw new LapdeskError("unauthorized", "This device is not paired at this address.");
  }
}
