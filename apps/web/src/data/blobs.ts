import type { Connection } from "./connection";
import type { Database, StoredBlob } from "./database";
import { request } from "./http";
import { saving } from "./saving";

async function sha256(bytes: ArrayBuffer): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Images by their hash: those made here, and copies of those on the Mac. */
export class Blobs {
  constructor(
    private readonly database: Database,
    private readonly connection: Connection,
  ) {}

  async save(content: Blob): Promise<string> {
    const bytes = await content.arrayBuffer();
    const hash = await sha256(bytes);
    await saving(this.database, () =>
      this.database.blobs.put({ hash, bytes, mediaType: content.type, isCopy: 0 }),
    );
    return hash;
  }

  async read(hash: string): Promise<Blob> {
    const { bytes, mediaType } =
      (await this.database.blobs.get(hash)) ?? (await this.download(hash));
    return new Blob([bytes], { type: mediaType });
  }

  async upload(hash: string): Promise<void> {
    const body = await this.read(hash);
    await this.request(hash, {
      method: "PUT",
      body,
      headers: { "content-type": "application/octet-stream" },
    });
  }

  private async download(hash: string): Promise<StoredBlob> {
    const response = await this.request(hash);
    const mediaType = response.headers.get("content-type") ?? "";
    const blob: StoredBlob = { hash, bytes: await response.arrayBuffer(), mediaType, isCopy: 1 };
    // The Mac still has it, so a copy that can't be kept is no loss.
    await this.database.blobs.add(blob).catch(() => {});
    return blob;
  }

  private request(hash: string, init?: RequestInit): Promise<Response> {
    const { origin, state } = this.connection;
    return request(
      `${origin}/api/blobs/${hash}`,
      state.getState().pairing?.credential ?? null,
      init,
    );
  }
}
