import type { IncomingHttpHeaders } from "node:http";
import { LapdeskError } from "@lapdesk/protocol";

/** The addresses that the bridge answers to. Any other Host is a rebinding attack or a mistake. */
export class Origins {
  /** Known once the bridge listens. */
  port = 0;

  constructor(readonly proxy: string | null) {}

  get loopback(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** The one that goes in pairing links. */
  get public(): string {
    return this.proxy ?? this.loopback;
  }

  /** The origin that a request was made to. Refuses one that another site's page made. */
  of({ host, origin, "tailscale-funnel-request": funnel }: IncomingHttpHeaders): string {
    if (funnel)
      throw new LapdeskError(
        "wrong_origin",
        "Lapdesk refuses Tailscale Funnel, which is open to the internet.",
      );
    const known = [this.public, this.loopback, `http://localhost:${this.port}`];
    const addressed = known.find((candidate) => new URL(candidate).host === host?.toLowerCase());
    if (!addressed) {
      throw new LapdeskError(
        "wrong_origin",
        "Lapdesk does not answer at this address. Start it with --origin set to it.",
      );
    }
    if (origin !== undefined && origin !== addressed) {
      throw new LapdeskError(
        "wrong_origin",
        "Lapdesk takes requests only from its own pages. A proxy must pass on the Host header.",
      );
    }
    return addressed;
  }
}
