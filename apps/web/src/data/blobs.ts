import { hashBlob } from "@lapdesk/protocol";
import type { Connection } from "./connection";
import type { Database, StoredBlob } from "./database";
import { request } from "./http";
import { saving } from "./saving";

/** Images and files by their hash: those made here, and copies of those on the Mac. */
export class Blobs {
  constructor(
    private readonly database: Database,
    private readonly connection: Connection,
  ) {}

  async save(content: Blob): Promise<string> {
    const bytes = await content.arrayBuffer();
    const hash = await hashBlob(bytes);
    await saving(this.database, () =>
      this.database.blobs.put({
        hash,
        bytes,
        mediaType: content.type,
        isCopy: 0,
        savedAt: Date.now(),
      }),
    );
    return hash;
  }

  readonly read = async (hash: string): Promise<Blob> => {
    const { bytes, mediaType } =
      (await this.database.blobs.get(hash)) ?? (await this.download(hash));
    return new Blob([bytes], { type: mediaType });
  };

  /** Makes a copy of the Mac's the device's own, for something that must outlast the original. */
  async own(hash: string): Promise<void> {
    await this.save(await this.read(hash));
  }

  /** The Mac decodes an image before it accepts one. */
  async upload(hash: string, kind: "image" | "file", sending?: AbortController): Promise<void> {
    await this.send(
      "PUT",
      `${kind === "image" ? "blobs" : "files"}/${hash}`,
      await this.read(hash),
      sending,
    );
  }

  /** Has the Mac turn an image that this browser can't decode into a JPEG. */
  async convert(content: Blob): Promise<Blob> {
    return (await this.send("POST", "convert", content)).blob();
  }

  private async download(hash: string): Promise<StoredBlob> {
    const response = await this.request(`blobs/${hash}`);
    const mediaType = response.headers.get("content-type") ?? "";
    const blob: StoredBlob = {
      hash,
      bytes: await response.arrayBuffer(),
      mediaType,
      isCopy: 1,
      savedAt: Date.now(),
    };
    // The Mac still has it, so a copy that can't be kept is no loss.
    await this.database.blobs.add(blob).catch(() => {});
    return blob;
  }

  /** An upload has no deadline of its own. It ends when the socket finds the Mac gone. */
  private send(
    method: string,
    path: string,
    body: Blob,
    sending = new AbortController(),
  ): Promise<Response> {
    const stopWatching = this.connection.state.subscribe(
      ({ reach }) => reach === "offline" && sending.abort(),
    );
    return this.request(path, {
      method,
      body,
      signal: sending.signal,
      headers: { "content-type": "application/octet-stream" },
    }).finally(stopWatching);
  }

  private request(path: string, init?: RequestInit): Promise<Response> {
    const { origin, state } = this.connection;
    return request(`${origin}/api/${path}`, state.getState().pairing?.credential ?? null, init);
  }
}
